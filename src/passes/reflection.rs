//! Holds the Rust side of every shader interface to the SPIR-V.

use std::collections::{BTreeMap, BTreeSet};

use ash::vk::{DescriptorType as Kind, Format};
use glam::IVec2;
use spirq::{
    ReflectConfig,
    spirv::{Decoration, Op},
    ty::{DescriptorType, ScalarType, StructType, Type},
    var::Variable,
};

use super::{programs::ProgramList, *};
use crate::{
    gpu::{
        MOST_SAMPLED_IMAGES, MOST_SAMPLERS, MOST_STORAGE_BUFFERS, Program, Quirks,
        shader::{self, Shader},
    },
    layout::{
        self, twins,
        twins::{Twin, twin},
    },
    rules::zone_index::Bucket,
};

/// `rules` declares it, and may not import `layout`.
const BUCKET: Twin =
    twin!(Bucket as "ZlBucket" { first: u32, count: u32, capacity: u32, epoch: u32 });

// The library reads or pushes these as plain words.
twins! {
    struct Counters as "Counters" { swept: u32, haze_dropped: u32, occluded: u32, occluded_triangles: u32, }
    struct ScatterConstants as "ScatterConstants" { count: u32, rows: u32, }
    struct CopyDepthConstants as "CopyDepthConstants" { origin: IVec2, }
    struct RectifyDepthConstants as "RectifyDepthConstants" { origin: IVec2, }
}

fn all_twins() -> BTreeMap<&'static str, &'static Twin> {
    use layout::*;
    let lists = [
        light::TWINS,
        mask::TWINS,
        material::TWINS,
        object::TWINS,
        output::TWINS,
        paint::TWINS,
        view::TWINS,
        zone::TWINS,
        antialias::TWINS,
        bin::TWINS,
        bloom::TWINS,
        classify::TWINS,
        copy_map::TWINS,
        cull::TWINS,
        depth_bounds::TWINS,
        depth_pyramid::TWINS,
        export::TWINS,
        geometry::TWINS,
        hide_lights::TWINS,
        import_shadow::TWINS,
        lit_air::TWINS,
        occlusion::TWINS,
        overlay::TWINS,
        prefilter::TWINS,
        resolve::TWINS,
        survey::TWINS,
        tonemap::TWINS,
        upscale::TWINS,
        TWINS,
        &[BUCKET],
    ];
    lists.into_iter().flatten().map(|twin| (twin.name, twin)).collect()
}

const NO_QUIRKS: Quirks = Quirks {
    slow_storage_reads: false,
    slow_uniform_reads: false,
    slow_workgroups: false,
    slow_depth_pyramid: false,
};
const ALL_QUIRKS: Quirks = Quirks {
    slow_storage_reads: true,
    slow_uniform_reads: true,
    slow_workgroups: true,
    slow_depth_pyramid: true,
};

/// Those that `prepare` builds on a device with these quirks.
fn programs(quirks: Quirks) -> Vec<&'static Program> {
    let mut programs = vec![&copy_depth::PROGRAM, &overlay::PROGRAM, &upscale::PROGRAM];
    // These only if a dry run binds them.
    programs.extend([&import_shadow::PROGRAM, &rectify_depth::PROGRAM, &geometry::POSE_MOTION]);
    programs.extend([&export::MOTION, &export::NORMALS, &export::OBJECTS, &export::REACTIVE]);
    for in_compute in [false, true] {
        let atmosphere = ProgramList::of_atmosphere(Format::UNDEFINED, in_compute, quirks);
        let renderer = ProgramList::of_renderer(Format::UNDEFINED, in_compute, quirks, in_compute);
        for (program, _) in atmosphere.0.into_iter().chain(renderer.0) {
            programs.extend((!programs.contains(&program)).then_some(program));
        }
    }
    programs
}

/// spirq cannot evaluate every `OpSpecConstantOp`, and no layout depends on one.
fn without_constant_arithmetic(spirv: &[u32]) -> Vec<u32> {
    let (header, mut rest) = spirv.split_at(5);
    let instructions = std::iter::from_fn(|| rest.split_off(..(rest.first()? >> 16) as usize));
    let kept = instructions.filter(|words| words[0] & 0xFFFF != Op::SpecConstantOp as u32);
    header.iter().chain(kept.flatten()).copied().collect()
}

fn variables(shader: &Shader, quirks: Quirks) -> Vec<Variable> {
    let reflected = ReflectConfig::new()
        .spv(without_constant_arithmetic(&shader.words(quirks)))
        .ref_all_rscs(true)
        .reflect();
    reflected.unwrap_or_else(|error| panic!("{}: {error}", shader.name)).remove(0).vars
}

fn plain_name(name: &Option<String>) -> &str {
    let name = name.as_deref().unwrap_or_default();
    name.strip_prefix("zl_").unwrap_or(name)
}

/// As GLSL spells it.
fn glsl_type(ty: &Type) -> String {
    let spellings = |scalar: &ScalarType| match scalar {
        ScalarType::Float { bits: 32 } => ["float", "vec"],
        ScalarType::Integer { bits: 32, is_signed: true } => ["int", "ivec"],
        ScalarType::Integer { bits: 32, is_signed: false } => ["uint", "uvec"],
        _ => panic!("{scalar} needs a device feature"),
    };
    match ty {
        Type::Scalar(scalar) => spellings(scalar)[0].into(),
        Type::Vector(vector) => format!("{}{}", spellings(&vector.scalar_ty)[1], vector.nscalar),
        Type::Matrix(it) if it.nvector == it.vector_ty.nscalar => format!("mat{}", it.nvector),
        Type::Array(it) => format!("{}[{}]", glsl_type(&it.element_ty), it.nelement.unwrap_or(0)),
        Type::Struct(found) => found.name.clone().unwrap_or_default(),
        _ => ty.to_string(),
    }
}

/// Calls `visit` with each struct within `ty`, and with its stride if it lies in an array.
fn each_struct(
    ty: &Type,
    stride: Option<usize>,
    visit: &mut impl FnMut(&StructType, Option<usize>),
) {
    match ty {
        Type::Array(array) => each_struct(&array.element_ty, array.stride, visit),
        Type::Struct(found) => {
            visit(found, stride);
            found.members.iter().for_each(|member| each_struct(&member.ty, None, visit));
        }
        _ => {}
    }
}

#[test]
fn every_shared_struct_matches_member_by_member() {
    let twins = all_twins();
    let mut met = BTreeSet::new();
    let mut compare = |found: &StructType, stride: Option<usize>| {
        let name = found.name.as_deref().unwrap_or_default();
        let twin = twins.get(name).unwrap_or_else(|| panic!("{name} has no twin"));
        assert_eq!(found.members.len(), twin.members.len(), "the members of {name}");
        for (spirv, rust) in found.members.iter().zip(twin.members) {
            assert_eq!(plain_name(&spirv.name), rust.name, "a member of {name}");
            assert_eq!(spirv.offset, Some(rust.offset), "the offset of {name}.{}", rust.name);
            assert_eq!(glsl_type(&spirv.ty), (rust.glsl_type)(), "{name}.{}", rust.name);
        }
        let size = stride.or(Type::Struct(found.clone()).nbyte());
        assert_eq!(size, Some(twin.size), "the size of {name}");
        met.insert(twin.name);
    };
    for variable in shader::ALL.iter().flat_map(|shader| variables(shader, NO_QUIRKS)) {
        match variable {
            Variable::Descriptor { ty: Type::Struct(block), .. }
            | Variable::PushConstant { ty: Type::Struct(block), .. }
                if matches!(&block.members[..], [only] if only.ty.is_struct()) =>
            {
                each_struct(&block.members[0].ty, None, &mut compare);
            }
            // A storage block, like one with a single member, only wraps what it holds.
            Variable::Descriptor {
                desc_ty: DescriptorType::StorageBuffer(_),
                ty: Type::Struct(block),
                ..
            } => {
                block.members.iter().for_each(|member| each_struct(&member.ty, None, &mut compare));
            }
            Variable::Descriptor { ty, .. } | Variable::PushConstant { ty, .. } => {
                each_struct(&ty, None, &mut compare)
            }
            _ => {}
        }
    }
    assert_eq!(met, twins.into_keys().collect());
}

#[test]
fn texel_reads_step_by_each_structs_size() {
    let source = include_str!("../../shaders/include/zonelight/detail/texel_reads.glsl");
    for name in ["ZlZone", "ZlLight", "ZlClassification"] {
        let (_, reader) = source.split_once(&format!("\n{name} zl_read_")).unwrap();
        let (_, stride) = reader.split_once("int first = ").unwrap();
        assert!(stride.starts_with(&format!("{} * ", all_twins()[name].size / 16)), "{name}");
    }
}

#[test]
fn every_binding_matches_its_programs_layout() {
    let mut used = BTreeSet::new();
    for quirks in [NO_QUIRKS, ALL_QUIRKS] {
        for program in programs(quirks) {
            used.extend(program.shaders.iter().map(|shader| shader.name));
            check_bindings(program, quirks);
        }
    }
    assert_eq!(used, shader::ALL.iter().map(|shader| shader.name).collect());
}

fn check_bindings(program: &Program, quirks: Quirks) {
    for shader in program.shaders {
        for variable in variables(shader, quirks) {
            let Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } = &variable else {
                continue;
            };
            let found = match (desc_ty, ty) {
                (DescriptorType::UniformBuffer(), Type::Struct(block)) => {
                    (plain_name(&block.members[0].name), Kind::UNIFORM_BUFFER)
                }
                (DescriptorType::StorageBuffer(_), Type::Struct(block)) => {
                    (plain_name(&block.members.last().unwrap().name), Kind::STORAGE_BUFFER)
                }
                (DescriptorType::CombinedImageSampler(), _) => {
                    (plain_name(name), Kind::COMBINED_IMAGE_SAMPLER)
                }
                (DescriptorType::SampledImage(), _) => {
                    (plain_name(name).trim_end_matches("_image"), Kind::SAMPLED_IMAGE)
                }
                (DescriptorType::Sampler(), _) => (plain_name(name), Kind::SAMPLER),
                (DescriptorType::StorageImage(_), _) => (plain_name(name), Kind::STORAGE_IMAGE),
                (DescriptorType::UniformTexelBuffer(), _) => {
                    (plain_name(name), Kind::UNIFORM_TEXEL_BUFFER)
                }
                _ => panic!("{}: {variable:?}", shader.name),
            };
            let set = program.sets.get(desc_bind.set() as usize);
            assert_eq!(set.map(|set| set.array_length), Some(*nbind), "{}", found.0);
            let slot = set
                .and_then(|set| set.slots.get(desc_bind.bind() as usize))
                .filter(|slot| quirks.slow_storage_reads || !slot.for_quirk)
                .map(|slot| (slot.name, slot.kind));
            assert_eq!(Some(found), slot, "{} at {desc_bind:?}", shader.name);
        }
    }
}

#[test]
fn set_layouts_of_one_name_are_one_layout() {
    let mut known = BTreeMap::new();
    for set in programs(ALL_QUIRKS).into_iter().flat_map(|program| program.sets) {
        let layout = format!("{set:?}");
        assert_eq!(*known.entry(set.name).or_insert_with(|| layout.clone()), layout);
    }
}

#[test]
fn every_program_fits_the_required_limits() {
    for program in programs(ALL_QUIRKS) {
        let count = |kinds: &[Kind]| {
            let slots = program.sets.iter().flat_map(|set| set.slots);
            slots.filter(|slot| kinds.contains(&slot.kind)).count() as u32
        };
        let samplers = count(&[Kind::SAMPLER, Kind::COMBINED_IMAGE_SAMPLER]);
        let images =
            count(&[Kind::SAMPLED_IMAGE, Kind::COMBINED_IMAGE_SAMPLER, Kind::UNIFORM_TEXEL_BUFFER]);
        let buffers = count(&[Kind::STORAGE_BUFFER]);
        assert!(samplers <= MOST_SAMPLERS, "{} has {samplers} samplers", program.name);
        assert!(images <= MOST_SAMPLED_IMAGES, "{} has {images} images", program.name);
        assert!(buffers <= MOST_STORAGE_BUFFERS, "{} has {buffers} buffers", program.name);
    }
}

#[test]
fn every_fragment_shader_fits_the_required_outputs() {
    use DescriptorType::{StorageBuffer, StorageImage};
    for shader in shader::ALL.iter().filter(|shader| shader.name.ends_with(".frag")) {
        let outputs = variables(shader, ALL_QUIRKS).into_iter().filter(|variable| match variable {
            Variable::Descriptor { desc_ty, .. } => {
                matches!(desc_ty, StorageBuffer(_) | StorageImage(_))
            }
            other => matches!(other, Variable::Output { .. }),
        });
        let count = outputs.count() as u32;
        assert!(count <= crate::Requirements::MOST_FRAGMENT_OUTPUTS, "{} has {count}", shader.name);
    }
}

#[test]
fn every_bit_has_the_same_value_in_the_shaders() {
    use layout::*;
    for (file, names) in [
        ("include/zonelight/features.glsl", features::Features::NAMES),
        ("include/zonelight/types.glsl", mask::MaskFlags::NAMES),
        ("include/zonelight/types.glsl", view::ViewFlags::NAMES),
        ("include/zonelight/types.glsl", zone::ZoneFlags::NAMES),
        ("common/objects.glsl", material::MaterialFlags::NAMES),
        ("common/objects.glsl", object::DrawableFlags::NAMES),
        ("common/surface_options.glsl", material::SurfaceOptions::NAMES),
        ("include/zonelight/detail/resolve/color.glsl", output::OutputOptions::NAMES),
        ("include/zonelight/detail/resolve/inputs.glsl", resolve::Options::NAMES),
        ("include/zonelight/detail/resolve/inputs.glsl", resolve::NormalFlags::NAMES),
        ("passes/bin_tiles_serial.comp", bin::Options::NAMES),
        ("passes/classify.comp", classify::Options::NAMES),
        ("common/culling.glsl", cull::Options::NAMES),
        ("passes/depth_pyramid.comp", depth_pyramid::Options::NAMES),
        ("passes/paint.comp", paint::PaintOptions::NAMES),
        ("passes/paint.comp", paint::PaintStage::NAMES),
        ("passes/tonemap.frag", tonemap::Options::NAMES),
    ] {
        let source =
            std::fs::read_to_string(format!("{}/shaders/{file}", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        // The top byte of the features is the CPU's alone.
        for &(name, bit) in names.iter().filter(|(_, bit)| *bit < 56) {
            let name =
                name.replace("ZL_FEATURE_", if bit < 32 { "ZL_FEATURE_" } else { "ZL_MORE_" });
            let bit = bit % 32;
            assert!(
                source.contains(&format!("const uint {name} = 1u << {bit};")),
                "{name} in {file}"
            );
        }
    }
}

#[test]
fn shaders_that_share_a_depth_buffer_place_a_vertex_alike() {
    for shader in [&shader::PLAIN_VERT, &shader::SURFACE_VERT, &shader::POSE_MOTION_VERT] {
        // Opcode and length, the block, its first member, and the decoration.
        let is_invariant = |words: &[u32]| {
            words[0] == 4 << 16 | Op::MemberDecorate as u32
                && words[2..] == [0, Decoration::Invariant as u32]
        };
        assert!(shader.words(NO_QUIRKS).windows(4).any(is_invariant), "{}", shader.name);
    }
}
