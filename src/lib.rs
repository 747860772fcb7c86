//! A SPIR-V interpreter for OpenCL kernels.

#![no_std]
