//! The only streams there are: an empty stdin, and a stdout and stderr that never fill.

use wasmtime::Result;
use wasmtime::component::{ComponentType, Lower};

use super::output::Stream;
use super::{Handle, Import, refusals};

const STDIN: u32 = 0;
const STDOUT: u32 = 1;
const STDERR: u32 = 2;
/// How much a guest is told that it may write at once.
const WRITE_PERMIT: u64 = 64 << 10;

#[derive(ComponentType, Lower)]
#[component(variant)]
enum StreamError {
    #[component(name = "last-operation-failed")]
    #[expect(dead_code, reason = "nothing fails, but the type must be WASI's")]
    LastOperationFailed(Handle),
    #[component(name = "closed")]
    Closed,
}

fn succeed<T>(value: T) -> Result<(Result<T, StreamError>,)> {
    Ok((Ok(value),))
}

fn closed<T>() -> Result<(Result<T, StreamError>,)> {
    Ok((Err(StreamError::Closed),))
}

pub(super) fn define(import: Import<'_, '_>) -> Result<()> {
    match import.function {
        "get-stdin" => import.define(|context, ()| Ok((context.open_handle(STDIN)?,))),
        "get-stdout" => import.define(|context, ()| Ok((context.open_handle(STDOUT)?,))),
        "get-stderr" => import.define(|context, ()| Ok((context.open_handle(STDERR)?,))),
        // C buffers stdout by the line only on a terminal. If stderr were one, tracebacks would be in colour.
        "get-terminal-stdout" => import.define(|context, ()| Ok((Some(context.open_handle(STDOUT)?),))),
        "get-terminal-stdin" | "get-terminal-stderr" => import.define(|_, ()| Ok((None::<Handle>,))),
        "[method]input-stream.read" | "[method]input-stream.blocking-read" => {
            import.define(|_, _: (Handle, u64)| closed::<Vec<u8>>())
        }
        "[method]input-stream.skip" | "[method]input-stream.blocking-skip" => {
            import.define(|_, _: (Handle, u64)| closed::<u64>())
        }
        "[method]input-stream.subscribe" | "[method]output-stream.subscribe" => {
            import.define(|context, (stream,): (Handle,)| Ok((context.open_handle(stream.rep())?,)))
        }
        "[method]output-stream.check-write" => import.define(|_, _: (Handle,)| succeed(WRITE_PERMIT)),
        "[method]output-stream.flush" | "[method]output-stream.blocking-flush" => {
            import.define(|_, _: (Handle,)| succeed(()))
        }
        "[method]output-stream.write" | "[method]output-stream.blocking-write-and-flush" => {
            import.define(|context, (stream, bytes): (Handle, Vec<u8>)| {
                context.print(if stream.rep() == STDERR { Stream::Err } else { Stream::Out }, &bytes)?;
                succeed(())
            })
        }
        _ => refusals::trap(import),
    }
}
