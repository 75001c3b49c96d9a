// Tests the installed script. The arguments are the sample's folder, with the plug-in installed in it, and the folder of
// the reference assemblies to compile it against.
// A server boots once, so each test runs in a process of its own, on a copy of the folder.

using System.CodeDom.Compiler;
using System.Diagnostics;
using Microsoft.CSharp;
using Swb.Testing;
using Swb.Tests;

if (args is ["--test", var folder, var name])
{
    typeof(PluginTests).GetMethod(name)!.Invoke(new PluginTests(new TestServer(folder)), null);
    return 0;
}

// This is how a server compiles its scripts, with the least that any is known to allow them.
var program = typeof(PluginTests).Assembly.Location;
string[] references = [Path.Combine(args[1], "mscorlib.dll"), Path.Combine(args[1], "System.dll"), program];
var options = new CompilerParameters(references, Path.Combine(args[0], TestServer.CompiledScripts))
{
    CompilerOptions = "/langversion:4 /nostdlib /optimize",
    TreatWarningsAsErrors = true,
    WarningLevel = 4,
};
using var compiler = new CSharpCodeProvider();
var script = Path.Combine(args[0], "Scripts", "SwbPlugin.cs");
var errors = compiler.CompileAssemblyFromFile(options, script).Errors;
Harness.Equal(string.Join("\n", errors.Cast<CompilerError>()), "");

return Harness.RunAll(typeof(PluginTests), test =>
{
    var arguments = $"--test \"{Harness.CopyOf(args[0], test.Name)}\" {test.Name}";
    var start = Type.GetType("Mono.Runtime") is null
        ? new ProcessStartInfo(program, arguments)
        : new ProcessStartInfo("mono", $"\"{program}\" {arguments}");
    start.UseShellExecute = false;
    using var process = Process.Start(start);
    process.WaitForExit();
    Harness.Equal(process.ExitCode, 0);
});
