// Linked into a program, it stops Vulkan's loader from unloading drivers and layers. Once one is
// unloaded, whatever its globals held looks leaked, by code that has no name.
int dlclose(void *library) {
    (void)library;
    return 0;
}
