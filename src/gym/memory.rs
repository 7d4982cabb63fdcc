//! Memory that the child maps too.
//!
//! Python has no memory fences, so this is only for x86-64, which keeps a program's stores in order.

pub(super) use platform::SharedMemory;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod platform {
    use std::io::Write;
    use std::sync::atomic::Ordering;

    use tempfile::{NamedTempFile, TempPath};
    use vm_memory::{Bytes, FileOffset, MmapRegion, VolatileMemory};

    const IN_BOUNDS: &str = "the mailbox stays within its memory";

    pub struct SharedMemory(MmapRegion);

    impl SharedMemory {
        /// Zeros, and a private file through which to map them. It is deleted when its path is dropped.
        pub fn new(size: usize) -> Option<(Self, TempPath)> {
            let (mut file, path) = NamedTempFile::with_prefix_in("tiloil-", "/dev/shm").ok()?.into_parts();
            // Writing claims the pages now. A full file system would otherwise crash the first use.
            file.write_all(&vec![0; size]).ok()?;
            Some((Self(MmapRegion::from_file(FileOffset::new(file, 0), size).ok()?), path))
        }

        pub fn flag(&self, place: usize) -> bool {
            self.0.as_volatile_slice().load::<u8>(place, Ordering::Acquire).expect(IN_BOUNDS) != 0
        }

        pub fn set_flag(&self, place: usize, value: bool) {
            self.0.as_volatile_slice().store(u8::from(value), place, Ordering::Release).expect(IN_BOUNDS);
        }

        pub fn read(&self, place: usize, bytes: &mut [u8]) {
            self.0.as_volatile_slice().read_slice(bytes, place).expect(IN_BOUNDS);
        }

        pub fn write(&self, place: usize, bytes: &[u8]) {
            self.0.as_volatile_slice().write_slice(bytes, place).expect(IN_BOUNDS);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod platform {
    pub enum SharedMemory {}

    impl SharedMemory {
        pub fn new(_: usize) -> Option<(Self, tempfile::TempPath)> {
            None
        }

        pub fn flag(&self, _: usize) -> bool {
            match *self {}
        }

        pub fn set_flag(&self, _: usize, _: bool) {}

        pub fn read(&self, _: usize, _: &mut [u8]) {}

        pub fn write(&self, _: usize, _: &[u8]) {}
    }
}
