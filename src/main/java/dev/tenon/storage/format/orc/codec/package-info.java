/** Kernels that ORC's encoders and decoders share: compression, and numbers of varying length. */
package dev.tenon.storage.format.orc.codec;
