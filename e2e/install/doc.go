// Package install tries what "make dist" writes, with real dpkg and buildah.
// Run it as root with "make install-test".
package install
