/** Ports to listen on, and hosts that no longer answer. */
package dev.tenon.yarn.network;
