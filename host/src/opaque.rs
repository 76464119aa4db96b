//! `Debug` for the public types that hold far too much to print.

use std::fmt::{Debug, Formatter, Result};

use crate::scenario::{Live, Recording, Run, Runner};
use crate::{Compiler, Host, HostBuilder, Stopped};

macro_rules! opaque {
    ($($type:ident),*) => {$(
        impl Debug for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                f.debug_struct(stringify!($type)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque!(Compiler, Host, HostBuilder, Live, Recording, Run, Runner, Stopped);
