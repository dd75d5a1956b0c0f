// Depth 3, over a G-buffer whose pixels are all alike: a grey wall, 5 m from the eye.
#include "gpu.h"

// The wall is in a white hall. A red closet lies elsewhere.
static const char *const HALL =
    "render = { tonemap = 'none' }\n"
    "camera = { position = [0, 0, 5], target = [0, 0, 0], ortho_height = 4, near = 1, far = 11 }\n"
    "zone = [{ name = 'hall', size = [9, 9, 9], ambient = [1, 1, 1] },\n"
    "        { name = 'closet', position = [50, 0, 0], size = [2, 2, 2], ambient = [1, 0, 0] }]";

static const uint32_t DECODER[] = {
#include "decode.frag.inc"
};

static ZlAtmosphere atmosphere;
static ZlScene scene;
static ZlCamera camera;
static ZlImage target, depth, albedo, normals, words;
static ZlAtmosphereView view;
static ZlResolve resolve;

static VkClearValue color(float red, float green, float blue) {
    return (VkClearValue){.color.float32 = {red, green, blue, 1}};
}

static void reset(void) {
    scene = parse(HALL);
    OK(zl_scene_get_camera(scene, &camera, sizeof camera));
    OK(zl_atmosphere_view_init(&view, sizeof view));
    view.camera = &camera;
    view.extent = target.extent;

    // Depth falls from 1 at 1 m to 0 at 11 m.
    fill(&depth, (VkClearValue){.depthStencil.depth = 0.6f});
    fill(&albedo, color(0.5f, 0.5f, 0.5f));
    fill(&normals, color(0, 0, 1));
    OK(zl_resolve_init(&resolve, sizeof resolve));
    resolve.target = &target;
    resolve.depth = &depth;
    resolve.color = &albedo;
    resolve.normals = &normals;
    resolve.specular.constant = 0;
}

static void record(const ZlFrame *frame) {
    OK(zl_atmosphere_begin(atmosphere, frame, scene));
    OK(zl_atmosphere_view(atmosphere, &view, NULL, 0));
    OK(zl_atmosphere_resolve(atmosphere, &resolve));
    OK(zl_atmosphere_finish(atmosphere));
    submit();
}

static ZlVec4 draw(void) {
    ZlFrame frame = begin_frame();
    record(&frame);
    return read_pixel(resolve.target, MIDDLE, MIDDLE);
}

static ZlId add_sun(void) {
    // A white surface that faces it reflects 1.
    DEFAULT(ZlLight, light, sun);
    sun.kind = ZL_LIGHT_KIND_DIRECTIONAL;
    sun.direction = (ZlVec3){0, 0, -1};
    sun.intensity = 3.14159265f;
    sun.shadows = 1;
    ZlId id;
    OK(zl_scene_add_light(scene, &sun, &id));
    return id;
}

static void calls_out_of_order_are_refused(void) {
    FAILS(zl_atmosphere_view(atmosphere, &view, NULL, 0), ZL_ERROR_INVALID, "no open frame");
    FAILS(zl_atmosphere_finish(atmosphere), ZL_ERROR_INVALID, "no open frame");

    ZlFrame frame = begin_frame();
    ZlStats stats;
    DEFAULT(ZlLight, light, light);
    OK(zl_atmosphere_begin(atmosphere, &frame, scene));
    FAILS(zl_atmosphere_resolve(atmosphere, &resolve), ZL_ERROR_INVALID, "no view");
    FAILS(zl_atmosphere_begin(atmosphere, &frame, scene), ZL_ERROR_BUSY, "open frame");
    FAILS(zl_atmosphere_get_stats(atmosphere, &stats, sizeof stats), ZL_ERROR_BUSY, "open frame");
    FAILS(zl_scene_add_light(scene, &light, NULL), ZL_ERROR_BUSY, "open frame");
    FAILS(zl_scene_destroy(scene), ZL_ERROR_BUSY, "open frame");
    EXPECT(count_of(scene, ZL_KIND_ZONE) == 2);

    ZlViewBindings bindings;
    uint32_t features;
    OK(zl_atmosphere_view(atmosphere, &view, &bindings, sizeof bindings));
    OK(zl_atmosphere_features(scene, &features));
    EXPECT(bindings.descriptor_set != VK_NULL_HANDLE && bindings.features == features);
    NEAR(bindings.clip_from_offset.m[0], 0.5f);
    ZlResolve bad = resolve;
    bad.normals = NULL;
    FAILS(zl_atmosphere_resolve(atmosphere, &bad), ZL_ERROR_NULL, "normals");

    OK(zl_atmosphere_abandon(atmosphere));
    FAILS(zl_atmosphere_resolve(atmosphere, &resolve), ZL_ERROR_INVALID, "no view");
    OK(zl_scene_add_light(scene, &light, NULL));
}

static void destroying_an_open_frame_frees_the_scene(void) {
    ZlAtmosphere brief;
    OK(zl_atmosphere_create(&gpu.lent, &brief));
    ZlFrame frame = begin_frame();
    OK(zl_atmosphere_begin(brief, &frame, scene));
    OK(zl_atmosphere_view(brief, &view, NULL, 0));
    OK(zl_atmosphere_destroy(brief));
    add_sun();
}

static void each_channel_counts(void) {
    NEAR(draw().x, 0.5f);
    resolve.occlusion.constant = 0.5f;
    NEAR(draw().x, 0.25f);
    add_sun();
    NEAR(draw().x, 0.75f);
    resolve.has_sun_visibility = 1;
    resolve.sun_visibility = (ZlChannel){.image = &albedo, .component = 1};
    NEAR(draw().x, 0.5f);

    // The stored z is the world's y, so the wall faces up, and the sun only grazes it.
    resolve.normal_axes[1] = (ZlVec3){0, 0, -1};
    resolve.normal_axes[2] = (ZlVec3){0, 1, 0};
    NEAR(draw().x, 0.25f);
    resolve.emissive = &normals;
    NEAR(draw().z, 1.25f);

    fill(&depth, (VkClearValue){.depthStencil.depth = 0});
    resolve.sky = &albedo;
    NEAR(draw().x, 0.5f);
}

static void the_air_is_laid_over_the_hosts_light(void) {
    // Half of the wall shows through green fog.
    ZlId hall = find(scene, ZL_KIND_ZONE, "hall");
    ZlZone zone;
    OK(zl_scene_get_zone(scene, hall, &zone, sizeof zone));
    zone.look.fog = (ZlFog){.color = {0, 1, 0}, .start = 0, .end = 10};
    OK(zl_scene_replace_zone(scene, hall, &zone));

    resolve.lit = 1;
    resolve.normals = NULL;
    resolve.target = &albedo;
    ZlVec4 in_place = draw();
    NEAR(in_place.x, 0.25f);
    NEAR(in_place.y, 0.75f);

    resolve.air_alone = 1;
    resolve.color = NULL;
    resolve.target = &target;
    resolve.transmittance = &normals;
    ZlVec4 air = draw();
    NEAR(air.x, 0);
    NEAR(air.y, 0.5f);
    NEAR(air.w, 0.5f);
    NEAR(read_pixel(&normals, MIDDLE, MIDDLE).x, 0.5f);
}

static void the_host_decodes_its_gbuffer(void) {
    FAILS(zl_decoder_create(DECODER + 1, 8, &resolve.decoder), ZL_ERROR_INVALID, "SPIR-V");
    OK(zl_decoder_create(DECODER, COUNT(DECODER), &resolve.decoder));
    fill(&words, (VkClearValue){.color.uint32 = {0x0000FF33}});
    resolve.color = resolve.normals = NULL;
    resolve.packed[0] = &words;
    ZlVec4 pixel = draw();
    NEAR(pixel.x, 0.2f);
    NEAR(pixel.y, 1);
    OK(zl_decoder_destroy(resolve.decoder));
    FAILS(zl_atmosphere_prepare(atmosphere, scene, &view, &resolve), ZL_ERROR_STALE, "decoder");
}

// The wall is the second of the host's objects, whose bounds are in the closet.
static void the_hosts_objects_are_classified(void) {
    ZlBounds *bounds = gpu.mapped;
    ZlBox box = {{-1, -1, -1}, {1, 1, 1}};
    ZlMatrix places[] = {translation(0, 0, 0), translation(50, 0, 0)};
    fill(&words, (VkClearValue){.color.uint32 = {1}});
    for (int i = 0; i < 2; ++i) OK(zl_bounds_of(&places[i], box, ZL_ZONING_CENTER, &bounds[i]));
    EXPECT(bounds[1].center.x == 50 && bounds[1].half_y.y == 1 && bounds[1].zone_mask == ~0u);
    bounds[1].light_mask = 6;

    resolve.objects.image = &words;
    ZlFrame frame = begin_frame();
    frame.bounds = gpu.buffer;
    frame.bounds_count = 2;
    record(&frame);
    ZlVec4 pixel = read_pixel(&target, MIDDLE, MIDDLE);
    NEAR(pixel.x, 0.5f);
    NEAR(pixel.y, 0);

    VkDescriptorBufferInfo range;
    OK(zl_atmosphere_get_classifications(atmosphere, &range));
    const ZlClassification *found = read_buffer(range);
    EXPECT(found[1].zone == find(scene, ZL_KIND_ZONE, "closet").index + 1);
    EXPECT(found[1].light_mask == 6);
}

// Ground fog lies on the dark. The ground is level with the wall, or else 10 m below it.
static void the_ground_is_the_hosts_image(void) {
    DEFAULT(ZlTexture, texture, heights);
    heights.lent = 1;
    heights.extent = target.extent;
    DEFAULT(ZlGround, ground, ground);
    ground.relief = ZL_RELIEF_MAP;
    ground.span = (ZlVec2){64, 64};
    ground.height = -10;
    ground.scale = 10;
    DEFAULT(ZlMask, mask, mask);
    mask.has_ground_fog = 1;
    mask.ground_fog.density = 10;
    OK(zl_scene_add_texture(scene, &heights, &ground.texture));
    OK(zl_scene_set_ground(scene, &ground));
    OK(zl_scene_add_mask(scene, &mask, NULL));

    ZlLentTexture low = new_texture(0);
    ZlLentTexture high = new_texture(1);
    OK(zl_atmosphere_lend_texture(atmosphere, scene, ground.texture, &low));
    NEAR(draw().x, 0.5f);
    OK(zl_atmosphere_lend_texture(atmosphere, scene, ground.texture, &high));
    NEAR(draw().x, 0);
}

static void lent_shadows_fall_and_a_steady_frame_allocates_nothing(void) {
    // Along the sun, with depth 0 at z = 10 m and 1 at z = -10 m. The wall is at 0.5.
    ZlImage cascade = new_image(VK_FORMAT_D32_SFLOAT);
    DEFAULT(ZlShadowMap, shadow_map, map);
    map.image = &cascade;
    map.clip_from_world =
        (ZlMatrix){{0.1f, 0, 0, 0, 0, -0.1f, 0, 0, 0, 0, -0.05f, 0, 0, 0, 0.5f, 1}};
    DEFAULT(ZlShadow, shadow, shadow);
    shadow.light = add_sun();
    shadow.maps = &map;
    shadow.map_count = 1;
    view.shadows = &shadow;
    view.shadow_count = 1;

    OK(zl_atmosphere_prepare(atmosphere, scene, &view, &resolve));
    fill(&cascade, (VkClearValue){.depthStencil.depth = 1});
    NEAR(draw().x, 1);
    fill(&cascade, (VkClearValue){.depthStencil.depth = 0.1f});
    NEAR(draw().x, 0.5f);

    ZlStats stats;
    OK(zl_atmosphere_collect(atmosphere, gpu.serial));
    OK(zl_atmosphere_get_stats(atmosphere, &stats, sizeof stats));
    EXPECT(stats.shadow_maps_drawn == 1 && stats.pipelines_lacking == 0);

    for (int step = 0; step < 8; ++step) draw();
    long calls = heap_calls();
    for (int step = 0; step < 8; ++step) draw();
    EXPECT(heap_calls() == calls);
}

void test_atmosphere(void) {
    static void (*const tests[])(void) = {
        calls_out_of_order_are_refused,
        destroying_an_open_frame_frees_the_scene,
        each_channel_counts,
        the_air_is_laid_over_the_hosts_light,
        the_host_decodes_its_gbuffer,
        the_hosts_objects_are_classified,
        the_ground_is_the_hosts_image,
        lent_shadows_fall_and_a_steady_frame_allocates_nothing,
    };
    open_gpu();
    target = new_image(FLOATS);
    albedo = new_image(FLOATS);
    normals = new_image(FLOATS);
    depth = new_image(VK_FORMAT_D32_SFLOAT);
    words = new_image(VK_FORMAT_R32_UINT);
    OK(zl_atmosphere_create(&gpu.lent, &atmosphere));
    VkDescriptorSetLayout layout;
    OK(zl_atmosphere_get_set_layout(atmosphere, &layout));
    EXPECT(layout != VK_NULL_HANDLE);

    for (size_t i = 0; i < COUNT(tests); ++i) {
        reset();
        tests[i]();
        OK(zl_scene_destroy(scene));
    }
    OK(zl_atmosphere_destroy(atmosphere));
    close_gpu();
}
