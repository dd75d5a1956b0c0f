// Depth 2.
#include <pthread.h>

#include "card.h"

// A grey crate in a red hall, seen from 5 m along z. It fills the middle half of the picture.
static const char *const HALL =
    "render = { tonemap = 'none', antialias = false }\n"
    "camera = { position = [0, 0, 5], target = [0, 0, 0], ortho_height = 4, near = 1, far = 11 }\n"
    "zone = [{ name = 'hall', size = [9, 9, 9], ambient = [1, 0, 0] }]\n"
    "default_zone = { ambient = [0, 0, 1] }\n"
    "[[object]]\n"
    "name = 'crate'\nmesh = 'cube'\nscale = 2\ncolor = [0.5, 0.5, 0.5]\nspecular = 0";

static ZlRenderer renderer;
static ZlScene scene;
static ZlCamera camera;
static ZlImage target;
static ZlView view;

static void draw(const ZlView *views, size_t count) {
    ZlFrame frame = begin_frame();
    OK(zl_renderer_record(renderer, &frame, scene, views, count));
    submit();
}

static ZlStats stats(void) {
    ZlStats stats;
    OK(zl_renderer_collect(renderer, gpu.serial));
    OK(zl_renderer_get_stats(renderer, &stats, sizeof stats));
    return stats;
}

static void reset_scene(void) {
    if (scene.key) OK(zl_scene_destroy(scene));
    scene = parse(HALL);
    OK(zl_scene_get_camera(scene, &camera, sizeof camera));
    OK(zl_view_init(&view, sizeof view));
    view.camera = &camera;
    view.target = &target;
}

static void requirements_are_data(void) {
    ZlRequirements needs;
    OK(zl_requirements(&needs, sizeof needs));
    EXPECT(needs.api_version == VK_API_VERSION_1_3 && needs.queue_flags & VK_QUEUE_COMPUTE_BIT);
    EXPECT(strcmp(needs.features[needs.feature_count - 1], "synchronization2") == 0);
    EXPECT(needs.format_count > 0 &&
           needs.formats[0].features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
    EXPECT(needs.limit_count > 0 && strncmp(needs.limits[0].name, "max", 3) == 0);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_nothing(VkInstance instance,
                                                             const char *name) {
    (void)instance, (void)name;
    return NULL;
}

static void bad_devices_are_refused(void) {
    ZlRenderer none;
    ZlDevice device = gpu.lent;
    device.queue_family = 99;
    FAILS(zl_renderer_create(&device, &none), ZL_ERROR_INVALID, "queue_family");
    device.device = VK_NULL_HANDLE;
    FAILS(zl_renderer_create(&device, &none), ZL_ERROR_NULL, "device");
    device.get_instance_proc_addr = find_nothing;
    FAILS(zl_renderer_create(&device, &none), ZL_ERROR_UNSUPPORTED, "vkGetDeviceProcAddr");
}

static void a_prepared_frame_is_drawn(void) {
    ZlImage depth = new_image(VK_FORMAT_D32_SFLOAT);
    view.depth = &depth;
    OK(zl_renderer_prepare(renderer, scene, &view));
    draw(&view, 1);
    ZlVec4 pixel = read_pixel(&target, MIDDLE, MIDDLE);
    NEAR(pixel.x, 0.5f);
    NEAR(pixel.z, 0);
    // The crate's face is 4 m away, and depth falls from 1 at 1 m to 0 at 11 m.
    NEAR(read_pixel(&depth, MIDDLE, MIDDLE).x, 0.7f);

    ZlStats cost = stats();
    EXPECT(cost.classified == 1 && cost.draw_calls > 0 && cost.uploaded_bytes > 0);
    EXPECT(cost.pipelines_built > 0 && cost.pipelines_lacking == 0 && cost.record_milliseconds > 0);
    EXPECT(cost.pass_count > 0 && strlen(cost.passes[0].name) > 0);
    EXPECT(cost.memory[ZL_MEMORY_USE_TARGETS].purpose == ZL_MEMORY_USE_TARGETS);
    EXPECT(cost.memory[ZL_MEMORY_USE_TARGETS].bytes > 0);

    VkDescriptorBufferInfo range;
    OK(zl_renderer_get_classifications(renderer, &range));
    const ZlClassification *crate = read_buffer(range);
    EXPECT(crate->zone == find(scene, ZL_KIND_ZONE, "hall").index + 1 && crate->light_mask == ~0u);
    EXPECT(crate->layer_zones[0] == crate->zone && crate->layer_weights[0] == 65535);
}

static void views_share_a_target(void) {
    ZlImage halves[] = {target, target};
    halves[0].rect = (ZlRect){0, 0, MIDDLE, SIDE};
    halves[1].rect = (ZlRect){MIDDLE, 0, MIDDLE, SIDE};
    ZlCamera dim = camera;
    dim.has_exposure = 1;
    dim.exposure = 0.5f;
    ZlView views[] = {view, view};
    views[0].target = &halves[0];
    views[1].target = &halves[1];
    views[1].camera = &dim;
    draw(views, COUNT(views));
    NEAR(read_pixel(&target, MIDDLE / 2, MIDDLE).x, 0.5f);
    NEAR(read_pixel(&target, MIDDLE + MIDDLE / 2, MIDDLE).x, 0.25f);
}

static void a_turned_camera_sees_what_it_looks_at(void) {
    camera.position = (ZlVec3){4, 0, 0};
    draw(&view, 1);
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0);
    OK(zl_camera_look_at(&camera, (ZlVec3){0, 0, 0}));
    draw(&view, 1);
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.5f);
}

static void bad_frames_are_refused_and_the_next_is_drawn(void) {
    ZlFrame frame = begin_frame();
    ZlImage unmade = target;
    unmade.view = VK_NULL_HANDLE;
    ZlView bad = view;
    bad.target = &unmade;
    FAILS(zl_renderer_record(renderer, &frame, scene, &bad, 1), ZL_ERROR_NULL, "target: view");
    bad = view;
    bad.debug_view = 99;
    FAILS(zl_renderer_record(renderer, &frame, scene, &bad, 1), ZL_ERROR_INVALID, "ZlDebugView");
    FAILS(zl_renderer_record(renderer, &frame, scene, NULL, 1), ZL_ERROR_NULL, "views");
    FAILS(zl_renderer_record(renderer, NULL, scene, &view, 1), ZL_ERROR_NULL, "frame");

    // A frame that is never submitted took the scene's upload with it.
    OK(zl_renderer_record(renderer, &frame, scene, &view, 1));
    OK(zl_renderer_abandon(renderer));
    fill(&target, (VkClearValue){.color.float32 = {0}});
    draw(&view, 1);
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.5f);
}

static void released_meshes_are_listed(void) {
    ZlObject crate;
    OK(zl_scene_get_object(scene, find(scene, ZL_KIND_OBJECT, "crate"), &crate, sizeof crate));
    OK(zl_scene_release(scene, crate.mesh));
    draw(&view, 1);
    ZlStats cost = stats();
    EXPECT(cost.missing_count == 1 && ZL_SAME_ID(cost.missing[0], crate.mesh));
}

static void the_host_draws_the_mask(void) {
    DEFAULT(ZlMask, mask, mask);
    mask.source = ZL_MASK_SOURCE_HOST;
    mask.fill = 0;
    OK(zl_scene_add_mask(scene, &mask, NULL));
    ZlImage texels = new_image(VK_FORMAT_R16_SFLOAT);
    fill(&texels, (VkClearValue){.color.float32 = {0.25f}});
    ZlFrame frame = begin_frame();
    frame.mask = &texels;
    OK(zl_renderer_record(renderer, &frame, scene, &view, 1));
    submit();
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.125f);
}

static void an_upscaler_gets_its_images(void) {
    ZlImage motion = new_image(FLOATS);
    ZlImage reactive = new_image(VK_FORMAT_R32_SFLOAT);
    ZlImage normals = new_image(FLOATS);
    ZlImage objects = new_image(VK_FORMAT_R32_UINT);
    ZlCamera previous = camera;
    view.motion = &motion;
    view.previous_camera = &previous;
    view.reactive = &reactive;
    view.normals = &normals;
    view.objects = &objects;
    fill(&reactive, (VkClearValue){.color.float32 = {1}});
    draw(&view, 1);

    // There are four pixels to a metre. The crate goes right, and the camera goes up.
    ZlId crate = find(scene, ZL_KIND_OBJECT, "crate");
    ZlObject object;
    OK(zl_scene_get_object(scene, crate, &object, sizeof object));
    object.transform.m[12] += 0.25f;
    OK(zl_scene_set_transforms(scene, &crate, &object.transform, 1));
    camera.position.y += 0.5f;
    camera.jitter = (ZlVec2){0.25f, 0.25f};
    draw(&view, 1);
    ZlVec4 vector = read_pixel(&motion, MIDDLE, MIDDLE);
    NEAR(vector.x, -1);
    NEAR(vector.y, -2);
    NEAR(read_pixel(&reactive, MIDDLE, MIDDLE).x, 0);
    NEAR(read_pixel(&normals, MIDDLE, MIDDLE).z, 1);
    EXPECT(read_word(&objects, MIDDLE, MIDDLE) == crate.index);
    EXPECT(read_word(&objects, 0, 0) == ZL_NO_OBJECT);

    ZlFrame frame = begin_frame();
    view.mip_bias = 99;
    FAILS(zl_renderer_record(renderer, &frame, scene, &view, 1), ZL_ERROR_INVALID, "mip_bias");
}

static void a_material_reads_the_hosts_image(void) {
    ZlObject crate;
    ZlMaterial material;
    DEFAULT(ZlTexture, texture, texture);
    texture.lent = 1;
    texture.extent = target.extent;
    OK(zl_scene_get_object(scene, find(scene, ZL_KIND_OBJECT, "crate"), &crate, sizeof crate));
    OK(zl_scene_get_material(scene, crate.material, &material, sizeof material));
    OK(zl_scene_add_texture(scene, &texture, &material.color_map.texture));
    OK(zl_scene_replace_material(scene, crate.material, &material));
    draw(&view, 1);
    ZlStats cost = stats();
    EXPECT(cost.missing_count == 1 && ZL_SAME_ID(cost.missing[0], material.color_map.texture));

    ZlLentTexture image = new_texture(0.5f);
    OK(zl_renderer_lend_texture(renderer, scene, material.color_map.texture, &image));
    draw(&view, 1);
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.25f);
}

static void the_update_has_a_command_buffer_of_its_own(void) {
    ZlFrame frame = begin_frame();
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    frame.update_commands = new_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VK(vkBeginCommandBuffer(frame.update_commands, &begin));
    OK(zl_renderer_record(renderer, &frame, scene, &view, 1));

    // The update alone classifies the crate.
    VkDescriptorBufferInfo range;
    OK(zl_renderer_get_classifications(renderer, &range));
    VkBufferCopy copy = {.srcOffset = range.offset, .size = sizeof(ZlClassification)};
    ZlClassification *crate = gpu.mapped;
    crate->zone = 99;
    vkCmdCopyBuffer(frame.update_commands, range.buffer, gpu.buffer, 1, &copy);
    submit_commands(frame.update_commands);
    EXPECT(crate->zone == 1);
    submit();
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.5f);
}

static void *edit_the_next_frame(void *is_done) {
    ZlId hall = find(scene, ZL_KIND_ZONE, "hall");
    ZlZone zone;
    do {
        OK(zl_scene_get_zone(scene, hall, &zone, sizeof zone));
        zone.look.ambient.x = 0.5f;
        OK(zl_scene_replace_zone(scene, hall, &zone));
    } while (!__atomic_load_n((int *)is_done, __ATOMIC_ACQUIRE));
    return NULL;
}

static void a_copy_is_recorded_while_the_game_edits(void) {
    ZlScene copy;
    OK(zl_scene_create_copy(scene, &copy));
    int is_done = 0;
    pthread_t game;
    EXPECT(pthread_create(&game, NULL, edit_the_next_frame, &is_done) == 0);
    ZlFrame frame = begin_frame();
    OK(zl_renderer_record(renderer, &frame, copy, &view, 1));
    submit();
    __atomic_store_n(&is_done, 1, __ATOMIC_RELEASE);
    EXPECT(pthread_join(game, NULL) == 0);
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.5f);

    OK(zl_scene_update_copy(copy));
    frame = begin_frame();
    OK(zl_renderer_record(renderer, &frame, copy, &view, 1));
    submit();
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.25f);
    OK(zl_scene_destroy(copy));
}

typedef struct Draws {
    Card card;
    ZlId sun;
    int cascades;
} Draws;

static void record_draws(void *user, const ZlStage *stage) {
    Draws *draws = user;
    if (stage->kind == ZL_STAGE_KIND_G_BUFFER) draw_card(draws->card, stage->commands, stage);
    if (stage->kind == ZL_STAGE_KIND_SUN_SHADOW)
        draws->cascades += ZL_SAME_ID(stage->light, draws->sun);

    // A callback may read the scene, and may not pull anything from under the frame.
    ZlLight sun;
    OK(zl_scene_get_light(scene, draws->sun, &sun, sizeof sun));
    FAILS(zl_scene_remove(scene, draws->sun), ZL_ERROR_BUSY, "scene");
    FAILS(zl_scene_destroy(scene), ZL_ERROR_BUSY, "scene");
    FAILS(zl_renderer_abandon(renderer), ZL_ERROR_BUSY, "renderer");
    FAILS(zl_renderer_destroy(renderer), ZL_ERROR_BUSY, "renderer");
}

static ZlBool never_changed(void *user, ZlId light) {
    EXPECT(ZL_SAME_ID(light, ((Draws *)user)->sun));
    return 0;
}

static void the_host_draws_too(void) {
    Draws draws = {.cascades = 0};
    DEFAULT(ZlLight, light, sun);
    sun.kind = ZL_LIGHT_KIND_DIRECTIONAL;
    sun.shadows = 1;
    OK(zl_scene_add_light(scene, &sun, &draws.sun));
    uint32_t features;
    OK(zl_renderer_features(scene, &features));
    draws.card = new_card(renderer, features);

    DEFAULT(ZlHostDraws, host_draws, host_draws);
    host_draws.user = &draws;
    host_draws.record = record_draws;
    view.host_draws = &host_draws;
    OK(zl_renderer_prepare(renderer, scene, &view));
    draw(&view, 1);
    EXPECT(draws.cascades == 4);
    NEAR(read_pixel(&target, MIDDLE + 1, MIDDLE - 2).y, 1);
    NEAR(read_pixel(&target, MIDDLE - 2, MIDDLE + 1).y, 0);

    host_draws.casters_changed = never_changed;
    draw(&view, 1);
    draws.cascades = 0;
    draw(&view, 1);
    EXPECT(draws.cascades == 0);
    destroy_card(draws.card);
}

static void execute_a_secondary(void *card, const ZlStage *stage) {
    if (stage->kind != ZL_STAGE_KIND_G_BUFFER) return;
    VkCommandBufferInheritanceRenderingInfo rendering;
    OK(zl_stage_inheritance(stage->kind, &rendering));
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .pNext = &rendering,
    };
    VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
        .pInheritanceInfo = &inheritance,
    };
    VkViewport viewport = {0, 0, (float)stage->extent.width, (float)stage->extent.height, 0, 1};
    VkRect2D scissor = {.extent = {stage->extent.width, stage->extent.height}};
    VkCommandBuffer secondary = new_commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    VK(vkBeginCommandBuffer(secondary, &begin));
    vkCmdSetViewport(secondary, 0, 1, &viewport);
    vkCmdSetScissor(secondary, 0, 1, &scissor);
    draw_card(*(Card *)card, secondary, stage);
    VK(vkEndCommandBuffer(secondary));
    vkCmdExecuteCommands(stage->commands, 1, &secondary);
}

static void the_hosts_draws_are_secondaries(void) {
    uint32_t features;
    OK(zl_renderer_features(scene, &features));
    Card card = new_card(renderer, features);
    DEFAULT(ZlHostDraws, host_draws, host_draws);
    host_draws.user = &card;
    host_draws.record = execute_a_secondary;
    host_draws.secondary_stages = 1 << ZL_STAGE_KIND_G_BUFFER;
    view.host_draws = &host_draws;
    draw(&view, 1);
    NEAR(read_pixel(&target, MIDDLE + 1, MIDDLE - 2).y, 1);
    NEAR(read_pixel(&target, MIDDLE - 2, MIDDLE + 1).x, 0.5f);
    destroy_card(card);
}

static void draw_nothing(void *user, const ZlStage *stage) { (void)user, (void)stage; }

static void a_steady_frame_allocates_nothing(void) {
    static const ZlVec2 corners[] = {{-9, -9}, {9, -9}, {0, 9}};
    ZlId crate = find(scene, ZL_KIND_OBJECT, "crate");
    ZlId hall = find(scene, ZL_KIND_ZONE, "hall");
    ZlZone zone;
    OK(zl_scene_get_zone(scene, hall, &zone, sizeof zone));
    zone.shape = ZL_ZONE_SHAPE_PRISM;
    zone.prism_points = corners;
    zone.point_count = COUNT(corners);
    OK(zl_scene_replace_zone(scene, hall, &zone));
    DEFAULT(ZlHostDraws, host_draws, host_draws);
    host_draws.record = draw_nothing;
    view.host_draws = &host_draws;
    ZlQueries queries;
    OK(zl_queries_create(scene, &queries));

    const int warm_up = 8;
    long at_first = heap_calls();
    long once_warm = 0;
    for (int step = 0; step < 2 * warm_up; ++step) {
        if (step == warm_up) once_warm = heap_calls();
        ZlMatrix moved = translation(0.01f * (float)step, 0, 0);
        ZlId found;
        OK(zl_scene_set_transforms(scene, &crate, &moved, 1));
        OK(zl_scene_get_zone(scene, hall, &zone, sizeof zone));
        zone.look.ambient.y = 0.01f * (float)step;
        OK(zl_scene_replace_zone(scene, hall, &zone));
        OK(zl_queries_zone_of(queries, crate, &found));
        draw(&view, 1);
        stats();
    }
    EXPECT(once_warm > at_first);
    EXPECT(heap_calls() == once_warm);
    OK(zl_queries_destroy(queries));
}

typedef struct Ledger {
    int blocks;
    int is_empty;
} Ledger;

static VkResult allocate_memory(void *user, const ZlMemoryRequest *request, ZlMemory *memory) {
    Ledger *ledger = user;
    if (ledger->is_empty) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    EXPECT(strlen(request->name) > 0);
    int is_mapped = request->location != ZL_MEMORY_LOCATION_DEVICE;
    memory->block = allocate(request->requirements, is_mapped);
    memory->token = ~(uint64_t)memory->block;
    ++ledger->blocks;
    if (!is_mapped) return VK_SUCCESS;
    return vkMapMemory(gpu.lent.device, memory->block, 0, VK_WHOLE_SIZE, 0, &memory->mapped);
}

static void free_memory(void *user, const ZlMemory *memory) {
    // Even as the renderer is destroyed, a callback may call back in.
    size_t handles;
    OK(zl_count_handles(&handles));
    EXPECT(memory->token == ~(uint64_t)memory->block);
    vkFreeMemory(gpu.lent.device, memory->block, NULL);
    --((Ledger *)user)->blocks;
}

static void the_host_supplies_the_memory(void) {
    Ledger ledger = {0, 0};
    DEFAULT(ZlAllocator, allocator, allocator);
    allocator.user = &ledger;
    allocator.allocate_memory = allocate_memory;
    ZlDevice device = gpu.lent;
    device.allocator = &allocator;
    FAILS(zl_renderer_create(&device, &renderer), ZL_ERROR_NULL, "free_memory");
    allocator.free_memory = free_memory;

    long blocks = heap_blocks();
    OK(zl_renderer_create(&device, &renderer));
    ledger.is_empty = 1;
    ZlFrame frame = begin_frame();
    FAILS(zl_renderer_record(renderer, &frame, scene, &view, 1), ZL_ERROR_OUT_OF_MEMORY, "memory");
    ledger.is_empty = 0;
    draw(&view, 1);
    NEAR(read_pixel(&target, MIDDLE, MIDDLE).x, 0.5f);
    EXPECT(ledger.blocks > 0 && heap_blocks() > blocks);
    OK(zl_renderer_destroy(renderer));
    EXPECT(ledger.blocks == 0 && heap_blocks() == blocks);
}

void test_renderer(void) {
    static void (*const tests[])(void) = {
        a_prepared_frame_is_drawn,
        views_share_a_target,
        a_turned_camera_sees_what_it_looks_at,
        bad_frames_are_refused_and_the_next_is_drawn,
        released_meshes_are_listed,
        the_host_draws_the_mask,
        an_upscaler_gets_its_images,
        a_material_reads_the_hosts_image,
        the_update_has_a_command_buffer_of_its_own,
        a_copy_is_recorded_while_the_game_edits,
        the_host_draws_too,
        the_hosts_draws_are_secondaries,
        a_steady_frame_allocates_nothing,
    };
    requirements_are_data();
    open_gpu();
    bad_devices_are_refused();
    target = new_image(FLOATS);
    OK(zl_renderer_create(&gpu.lent, &renderer));
    for (size_t i = 0; i < COUNT(tests); ++i) {
        reset_scene();
        tests[i]();
    }
    OK(zl_renderer_destroy(renderer));

    reset_scene();
    the_host_supplies_the_memory();
    OK(zl_scene_destroy(scene));
    close_gpu();
}
