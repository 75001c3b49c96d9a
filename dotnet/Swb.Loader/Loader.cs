using System.Reflection;

namespace Swb.Loader;

/// <summary>
/// The one assembly that the server is told about. It starts the plug-in.
/// </summary>
/// <remarks>
/// The server stops if a listed assembly no longer fits it, as can happen after an upgrade. This one refers to nothing
/// of the server's, so it always fits, and it catches whatever goes wrong with the rest. It also stops if a listed
/// assembly is missing, so this one lies in Data, which a shard's repository tracks, and the rest in Assemblies.
/// </remarks>
public static class Loader
{
    /// <summary>
    /// The server calls this by its name, before it reads any map. There is no Configure or Initialize here, because
    /// one more of either changes the order in which the server runs its own.
    /// </summary>
    public static void ConfigurePrompts()
    {
        try
        {
            var (binding, rest) = (PathOf("Swb.dll"), PathOf("Swb.ModernUO.dll"));
            if (!File.Exists(binding) && !File.Exists(rest))
            {
                Console.WriteLine(
                    "swb: the plug-in is not installed. Run 'swb plugin install'. The server's own search is in use.");
                return;
            }

            Assembly.LoadFrom(binding);
            var plugin = Assembly.LoadFrom(rest).GetType("Swb.ModernUO.Plugin", throwOnError: true)!;
            plugin.GetMethod("Boot")!.Invoke(null, null);
        }
        catch (Exception error)
        {
            var cause = error.GetBaseException().Message.ReplaceLineEndings(" ").TrimEnd(' ', '.');
            Console.WriteLine(
                $"swb: the plug-in cannot be loaded: {cause}. " +
                "Run 'swb plugin install' again. The server's own search is in use.");
        }
    }

    private static string PathOf(string name) =>
        Path.GetFullPath(Path.Combine(typeof(Loader).Assembly.Location, "..", "..", "Assemblies", name));
}
