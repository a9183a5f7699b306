// Effects are written in the kernel language, so whoever imports Core gets it too.
@_exported import AfterglowKernel
