/** File systems: paths, directories, the local disk, scratch space and leases. Nothing here knows what a table is. */
package dev.tenon.fs;
