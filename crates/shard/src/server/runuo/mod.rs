//! The folder of RunUO, or of ServUO, which descends from it.
//!
//! These servers keep their maps and most settings in C#, which is not interpreted here. The plug-in tells them, in its
//! snapshot. Until there is one, the maps are the stock ones.
//!
//! | File | Job |
//! |---|---|
//! | `client` | finds the client's files, and says how the server reads them |
//! | `outline` | lists the public members of the classes in a C# file |
//! | `scripts` | finds where the plug-in's script goes, and what it must be fitted to |

pub(super) mod client;
mod outline;
pub mod scripts;
