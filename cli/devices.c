#include "command.h"

static const Command DEVICES = {
    .name = "devices",
    .usage = "",
    .about =
        "Lists the GPUs that Shoal can use, by the number that --device takes, and the CPU. With no GPU, it "
        "says why.",
    .examples = "  shoal devices\n",
};

static int list_devices(__attribute__((unused)) const Arguments *arguments,
                        __attribute__((unused)) const void *context)
{
    int count = 0;
    shoal_device device;
    if (shoal_gpu_count(&count) != SHOAL_OK)
        say("No GPU: %s\n", shoal_error_message());
    for (int i = 0; i < count; i++) {
        if (shoal_device_describe(SHOAL_GPU, i, &device) != SHOAL_OK)
            say("GPU %d is unusable: %s\n", i, shoal_error_message());
        else
            say("GPU %d: %s, %d multiprocessors, compute capability %d.%d, %s\n", i, device.name,
                device.units, device.capability / 10, device.capability % 10,
                figure_scaled((double)device.memory, "B").text);
    }
    const shoal_code code = shoal_device_describe(SHOAL_CPU, 0, &device);
    if (code)
        return complain_of(code);
    say("CPU: %s, %d thread%s, %s\n", device.name, device.units, device.units == 1 ? "" : "s",
        figure_scaled((double)device.memory, "B").text);
    return EXIT_DONE;
}

int command_devices(int argc, char **argv)
{
    return command_perform(&DEVICES, argc, argv, list_devices, NULL);
}
