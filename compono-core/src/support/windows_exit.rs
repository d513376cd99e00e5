//! Runs a hook before `ExitProcess`.
//!
//! libtest ends a failing run with `process::exit`, which on Windows skips `atexit`. Every later notice of the exit
//! comes after the other threads are killed, too late for the fixtures that live on them. So the program's own import of
//! `ExitProcess` is pointed here.
#![allow(unsafe_code)]

use std::io;
use std::sync::OnceLock;

type ExitProcess = unsafe extern "system" fn(u32) -> !;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleA(name: *const u8) -> *mut u8;
    fn GetProcAddress(module: *mut u8, name: *const u8) -> Option<ExitProcess>;
    fn VirtualProtect(address: *mut usize, size: usize, protection: u32, previous: &mut u32) -> i32;
}

const PAGE_READWRITE: u32 = 4;
/// Where the DOS header says that the PE header is.
const PE_HEADER_OFFSET: usize = 0x3c;
/// Where the PE header lists the address and size of the import address table.
const IMPORT_TABLE_ENTRY: usize = if cfg!(target_pointer_width = "64") { 232 } else { 216 };

static HOOK: OnceLock<(extern "C" fn(), ExitProcess)> = OnceLock::new();

unsafe extern "system" fn exit_after_hook(status: u32) -> ! {
    let (hook, exit_process) = HOOK.wait();
    hook();
    // SAFETY: this is the function that the caller meant to call.
    unsafe { exit_process(status) }
}

/// Only the first hook is kept.
pub(super) fn before_exit_process(hook: extern "C" fn()) -> io::Result<()> {
    // SAFETY: the names end in a zero, and kernel32 is always loaded. The program's image stays mapped, and the offsets are
    // those of the PE format. Each slot of its import table is an aligned pointer, so another thread sees the old function
    // or the new one, which has the same signature.
    unsafe {
        let kernel = GetModuleHandleA(c"kernel32.dll".as_ptr().cast());
        let exit_process =
            GetProcAddress(kernel, c"ExitProcess".as_ptr().cast()).ok_or_else(io::Error::last_os_error)?;
        if HOOK.set((hook, exit_process)).is_err() {
            return Ok(());
        }
        let image = GetModuleHandleA(std::ptr::null());
        let number_at = |offset: usize| image.add(offset).cast::<u32>().read_unaligned() as usize;
        let entry = number_at(PE_HEADER_OFFSET) + IMPORT_TABLE_ENTRY;
        let (table, size) = (image.add(number_at(entry)).cast::<usize>(), size_of::<usize>());
        for slot in (0..number_at(entry + 4) / size).map(|index| table.add(index)) {
            let mut protection = 0;
            if slot.read() != exit_process as usize {
                continue;
            } else if VirtualProtect(slot, size, PAGE_READWRITE, &mut protection) == 0 {
                return Err(io::Error::last_os_error());
            }
            slot.write_volatile(exit_after_hook as ExitProcess as usize);
            VirtualProtect(slot, size, protection, &mut 0);
        }
    }
    Ok(())
}
