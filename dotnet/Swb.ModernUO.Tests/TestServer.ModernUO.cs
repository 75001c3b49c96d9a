using System.Reflection;
using System.Runtime.Loader;
using System.Text.Json;
using Server;

namespace Swb.Tests;

internal sealed partial class TestServer
{
    public static void LoadAssemblies()
    {
        var names = JsonSerializer.Deserialize<string[]>(File.ReadAllText(PathOf("Data/assemblies.json")))!;
        foreach (var name in names.Except(["UOContent.dll"]))
        {
            var assembly = AssemblyLoadContext.Default.LoadFromAssemblyPath(PathOf($"Assemblies/{name}"));
            foreach (var type in assembly.GetTypes())
            {
                Testing.Harness.Expect(type.GetMethod("Configure") is null && type.GetMethod("Initialize") is null);
                type.GetMethod("ConfigurePrompts", BindingFlags.Public | BindingFlags.Static)?.Invoke(null, null);
            }
        }
    }

    private static void Set(string name, string value) => ServerConfiguration.Settings.Add(name, value);
}
