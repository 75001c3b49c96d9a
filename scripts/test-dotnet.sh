#!/usr/bin/env bash
# Builds the C# binding and the plug-in with warnings as errors, checks their format, and runs their tests. It needs
# the .NET 10 SDK and a C compiler, and no package feed.
#
#   SWB_LIBRARY_DIR   the folder of the native library [default: build it]
#   SWB               the program [default: build it]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_dotnet
need_program_and_library
SwbLibraryFolder=$(cd "$SWB_LIBRARY_DIR" && pwd)
export SwbLibraryFolder
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

step dotnet build dotnet/Swb.slnx --configuration Release --disable-build-servers -warnaserror
step dotnet format dotnet/Swb.slnx --verify-no-changes --no-restore
step dotnet pack dotnet/Swb --configuration Release --no-build --disable-build-servers -warnaserror --output "$work"
# A zip file has the names of its entries as plain text.
grep -q 'runtimes/[a-z0-9-]*/native/[a-z]*swb_ffi\.' "$work"/Swb.*.nupkg || fail "the package lacks the native library"

built=dotnet/artifacts/bin
"$SWB" sample "$work/sample"
step dotnet $built/Swb.Tests/release/Swb.Tests.dll "$work/sample"

# The stand-in makes a server of the sample, and the plug-in is installed there as an owner would do it.
server=$work/server
"$SWB" sample "$server"
mkdir "$server/Assemblies"
cp $built/UOContent/release/{Server,Logger}.dll "$server"
cp $built/UOContent/release/UOContent.dll "$server/Assemblies"
printf '[\n    "UOContent.dll"\n]\n' >"$server/Data/assemblies.json"
cp -R "$server" "$work/before"
step "$SWB" plugin install --shard "$server"
cp -R "$server/Data" "$work/committed"
step "$SWB" plugin install --shard "$server"
# Installing again gives the owner nothing new to commit.
step diff -r "$work/committed" "$server/Data"
step "$SWB" plugin status --shard "$server"
step dotnet $built/Swb.ModernUO.Tests/release/Swb.ModernUO.Tests.dll "$server"
step "$SWB" plugin remove --shard "$server"
step diff -r "$work/before" "$server"
