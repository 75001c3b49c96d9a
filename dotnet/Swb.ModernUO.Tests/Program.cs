// Tests the installed plug-in. The argument is the sample's folder, with the stand-in and the plug-in in it.
// A server boots once, so each test runs in a process of its own, on a copy of the folder.

using System.Diagnostics;
using System.Reflection;
using Swb.Testing;
using Swb.Tests;

if (args is [var folder, var name, var hash])
{
    var server = new TestServer(folder);
    server.Map.Tiles.MapFilesFingerprint = Convert.ToUInt64(hash, 16);
    typeof(PluginTests).GetMethod(name)!.Invoke(new PluginTests(server), null);
    return 0;
}

// A real server hashes its map files itself. The stand-in has no hash function, and is given the library's result.
var shards = Assembly.LoadFrom(Path.Combine(args[0], "Assemblies", "Swb.dll")).GetType("Swb.Shard")!;
dynamic shard = shards.GetMethod("Open", [typeof(string)])!.Invoke(null, [args[0]])!;
ulong fingerprint = shard.OpenWorld(0).Info.MapFilesFingerprint;

return Harness.RunAll(typeof(PluginTests), test =>
{
    var (program, copy) = (typeof(PluginTests).Assembly.Location, Harness.CopyOf(args[0], test.Name));
    using var process = Process.Start(Environment.ProcessPath!, [program, copy, test.Name, $"{fingerprint:x}"]);
    process.WaitForExit();
    Harness.Equal(process.ExitCode, 0);
});
