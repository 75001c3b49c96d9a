//! Lists the plug-ins' sources, which the program holds so that it can install them.

use std::{env, fs, io, path::Path};

const FILES: [&str; 2] = ["Directory.Build.props", "nuget.config"];
const FOLDERS: [&str; 6] = ["Common", "Swb", "Swb/Interop", "Swb.Loader", "Swb.ModernUO", "Swb.RunUO"];

fn main() -> io::Result<()> {
    let mut names = FILES.map(String::from).to_vec();
    for folder in FOLDERS {
        let path = Path::new("../dotnet").join(folder);
        println!("cargo::rerun-if-changed={}", path.display());
        for entry in fs::read_dir(path)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "cs" || extension == "csproj") {
                names.push(format!("{folder}/{}", path.file_name().unwrap_or_default().display()));
            }
        }
    }
    names.sort();
    let entry = |name: &String| {
        format!(r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../dotnet/{name}")))"#)
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<Vec<_>>().join(",\n"));
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("sources.rs"), list)
}
