#!/usr/bin/env bash
# Installs the script for ServUO and RunUO in a stand-in of each, compiles it as C# 4, and runs its tests. It needs the
# .NET 10 SDK. They run on the .NET Framework on Windows, and on mono on Linux.
#
#   SWB_FRAMEWORKS    the folder that has mono's 4.0-api and 4.8-api [default: /usr/lib/mono, as from mono-devel]
#   PlatformTarget    x86 makes the stand-in a 32-bit program, on Windows
#   SWB_LIBRARY_DIR   the folder of the native library [default: build it]
#   SWB               the program [default: build it]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_dotnet
if [ "${OS:-}" = Windows_NT ]; then
    runner=() references=$WINDIR/Microsoft.NET/Framework/v4.0.30319 library=swb_ffi.dll
else
    export SWB_FRAMEWORKS=${SWB_FRAMEWORKS:-/usr/lib/mono}
    runner=(mono) references=$SWB_FRAMEWORKS/4.0-api library=libswb_ffi.so
    { command -v mcs >/dev/null && [ -d "$references" ]; } || fail "mono is missing; install mono-devel"
fi

need_program_and_library
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Every test copies the library and checks all its bytes, so it goes without its symbols.
cp "$SWB_LIBRARY_DIR/$library" "$work"
[ "${OS:-}" = Windows_NT ] || strip "$work/$library"

# The stand-in makes a server of the sample, and the plug-in is installed there as an owner would do it.
test_on() {
    local server=$work/$1 mover=$2
    "$SWB" sample "$server" >/dev/null
    rm -r "$server/Data" "$server/Configuration"
    mkdir "$server/Config" "$server/Data" "$server/Scripts"
    touch "$server/Data/Regions.xml"
    [ "$1" = RunUO ] || touch "$server/Config/Server.cfg"
    cat dotnet/StandIn/{RunUO,Server,UOContent}/*.cs | sed "s/(Walker /($mover /" >"$server/Scripts/StandIn.cs"
    step "$SWB" plugin install --shard "$server" --library "$work/$library"
    step "${runner[@]}" "dotnet/artifacts/bin/Swb.RunUO.Tests/${1,,}/Swb.RunUO.Tests.exe" "$server" "$references"
}

build=(dotnet build --disable-build-servers -warnaserror)
step "${build[@]}" dotnet/Script.slnx --configuration ServUO
step dotnet format whitespace dotnet --folder --include dotnet/{Swb.RunUO,Swb.RunUO.Tests,StandIn/RunUO}/ --verify-no-changes
test_on ServUO IPoint3D
step "${build[@]}" dotnet/Swb.RunUO.Tests --configuration RunUO
test_on RunUO Mobile
