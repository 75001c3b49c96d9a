using System.Reflection;

namespace Swb.Tests;

internal sealed partial class TestServer
{
    public const string CompiledScripts = "Scripts.CS.dll";

    public static void LoadAssemblies()
    {
        foreach (var type in Assembly.LoadFrom(PathOf(CompiledScripts)).GetTypes())
        {
            foreach (var name in new[] { "Configure", "Initialize" })
            {
                type.GetMethod(name, BindingFlags.Public | BindingFlags.Static)?.Invoke(null, null);
            }
        }
    }

    private static void Set(string name, string value)
    {
        Directory.CreateDirectory(PathOf("Config"));
        File.AppendAllText(PathOf("Config/Swb.cfg"), $"{name}={value}\n");
    }
}
