// Compares two PNG files. It exits with 0 if they agree, 1 if they differ, and 2 if it cannot tell.
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

// In levels of 255. Two sets of shadow maps never agree along the very edge of a shadow, so a few
// pixels may be far out. Everywhere else the pictures differ only by rounding and dither.
static const double MOST_MEAN = 0.75;
static const int FAR_OUT = 8;
static const double MOST_PERCENT_FAR_OUT = 1.0;

enum { CHANNELS = 3 };

static unsigned char *load(const char *path, png_image *image) {
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(image, path)) {
        image->format = PNG_FORMAT_RGB;
        unsigned char *pixels = malloc(PNG_IMAGE_SIZE(*image));
        if (pixels && png_image_finish_read(image, NULL, pixels, 0, NULL)) return pixels;
    }
    fprintf(stderr, "%s: %s\n", path, image->message);
    exit(2);
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: compare FIRST.png SECOND.png\n", stderr);
        return 2;
    }
    png_image first, second;
    unsigned char *a = load(arguments[1], &first);
    unsigned char *b = load(arguments[2], &second);
    if (first.width != second.width || first.height != second.height) {
        fputs("the pictures differ in size\n", stderr);
        return 2;
    }

    size_t pixels = (size_t)first.width * first.height;
    size_t sum = 0;
    size_t far_out = 0;
    for (size_t pixel = 0; pixel < pixels; ++pixel) {
        int worst = 0;
        for (size_t i = pixel * CHANNELS; i < (pixel + 1) * CHANNELS; ++i) {
            int difference = abs(a[i] - b[i]);
            sum += (size_t)difference;
            if (difference > worst) worst = difference;
        }
        far_out += worst > FAR_OUT;
    }
    free(a);
    free(b);

    double mean = (double)sum / (double)(pixels * CHANNELS);
    double percent = 100.0 * (double)far_out / (double)pixels;
    printf(
        "mean difference %.2f levels (at most %.2f); %.2f%% of pixels over %d (at most %.2f%%)\n",
        mean, MOST_MEAN, percent, FAR_OUT, MOST_PERCENT_FAR_OUT);
    return mean > MOST_MEAN || percent > MOST_PERCENT_FAR_OUT;
}
