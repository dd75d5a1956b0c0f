// A frame at depth 3. Start reading here.
#include "draw.h"
#include "gbuffer.h"
#include "shadows.h"

void draw_deferred(Gpu &gpu, ZlScene scene, const Image &target) {
    // All this is the engine's own.
    ZlCamera file_camera;
    check(zl_scene_get_camera(scene, &file_camera, sizeof file_camera));
    Camera camera(file_camera, target.extent);
    Geometry geometry(gpu, scene);
    Shadows shadows(gpu, scene, camera);
    GBuffer gbuffer(gpu, target.extent);

    ZlDevice device = gpu.lend();
    ZlAtmosphere atmosphere;
    check(zl_atmosphere_create(&device, &atmosphere));
    gpu.defer([=] { zl_atmosphere_destroy(atmosphere); });

    ZlCamera eye = camera.lend();
    ZlAtmosphereView view = defaults(zl_atmosphere_view_init);
    view.camera = &eye;
    view.extent = {target.extent.width, target.extent.height};
    view.shadows = shadows.lend().data();
    view.shadow_count = shadows.lend().size();

    auto drawn = [](const Image &image) {
        return image.lend(state::color_attachment, state::color_attachment);
    };
    ZlImage albedo_metallic = drawn(gbuffer.albedo_metallic);
    ZlImage normal_roughness = drawn(gbuffer.normal_roughness);
    ZlImage light = drawn(gbuffer.light);
    ZlImage objects = drawn(gbuffer.objects);
    ZlImage depth = gbuffer.depth.lend(state::depth_attachment, state::depth_attachment);
    ZlImage picture = target.lend(state::discarded, state::transfer_source);

    ZlResolve resolve = defaults(zl_resolve_init);
    resolve.target = &picture;
    resolve.depth = &depth;
    resolve.color = &albedo_metallic;
    resolve.metallic = {.image = &albedo_metallic, .component = 3};
    resolve.normals = &normal_roughness;
    resolve.roughness = {.image = &normal_roughness, .component = 3};
    resolve.objects = {.image = &objects, .component = 0};
    resolve.emissive = &light;
    resolve.sky = &light;

    // Once, while loading.
    check(zl_atmosphere_prepare(atmosphere, scene, &view, &resolve));

    gpu.run([&](VkCommandBuffer commands) {
        shadows.draw(commands, geometry);
        gbuffer.draw(commands, geometry, camera);

        // A game counts up from here, and says which of its frames have finished.
        ZlFrame frame = defaults(zl_frame_init);
        frame.commands = commands;
        frame.serial = 1;
        frame.completed = 0;

        check(zl_atmosphere_begin(atmosphere, &frame, scene));
        check(zl_atmosphere_view(atmosphere, &view, nullptr, 0));
        check(zl_atmosphere_resolve(atmosphere, &resolve));
        check(zl_atmosphere_finish(atmosphere));
    });
}
