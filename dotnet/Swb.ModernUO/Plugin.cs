#nullable enable

using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Server;
using Server.Logging;
using SwbPlugin;

namespace Swb.ModernUO;

/// <summary>The plug-in's part in the server's boot. Nothing that goes wrong here reaches the server.</summary>
public static class Plugin
{
    /// <summary>Runs when the server has read its configuration, and before it looks for bakes.</summary>
    public static void Boot()
    {
        var settings = new Settings(Entries());
        Func<ServedMaps>? openMaps = null;
        if (Service.WantsRoutes(settings))
        {
            Service.Attempt(() => openMaps = ShardMaps.Explained(() => Prepare(settings)));
        }

        EventSink.ServerStarted += () =>
        {
            // Any sooner, the logger would mix its lines into the boot's prompts.
            Log.Logger = WriteToServer;
            Service.Start(settings, openMaps);
        };
    }

    /// <summary>The settings that look like ours. The server has no public list of them.</summary>
    private static IEnumerable<KeyValuePair<string, string>> Entries() =>
        typeof(ServerConfiguration).GetFields(BindingFlags.NonPublic | BindingFlags.Static)
            .Select(field => field.GetValue(null)).OfType<ServerSettings>().SelectMany(it => it.Settings)
            .Where(entry => entry.Key.Trim().StartsWith("swb", StringComparison.OrdinalIgnoreCase));

    private static Func<ServedMaps> Prepare(Settings settings)
    {
        // Opening the shard checks the native library, and loads it.
        var shard = Shard.Open(Core.BaseDirectory);
        var library = NativeLibrary.Load("swb_ffi", typeof(Shard).Assembly, null);
        Library.Bind(name => NativeLibrary.TryGetExport(library, name, out var address) ? address : 0);
        ShardMaps.ReportNotices(shard);
        foreach (var map in shard.GetMaps().Where(map => map.CanBeBaked && settings.BakeAtBoot))
        {
            Bake(shard, map.Number);
        }

        return () => ShardMaps.Explained(() => new ShardMaps(shard));
    }

    private static void Bake(Shard shard, int map)
    {
        var clock = Stopwatch.StartNew();
        try
        {
            if (shard.RefreshBake(map, progress => ReportWait(map, progress)))
            {
                Log.Information($"baked map {map} in {clock.Elapsed.TotalSeconds:F1} s.");
            }
        }
        catch (SwbException error) when (error.Kind == ErrorKind.File)
        {
            Log.Warning($"map {map} was not baked: {Log.Describe(ShardMaps.Explain(error))}");
        }
    }

    private static void ReportWait(int map, BakeProgress progress)
    {
        if (progress.Total == 0)
        {
            Log.Information($"waiting for another program, which is baking map {map}.");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void WriteToServer(string text, bool isWarning)
    {
        const string Template = "swb: {Text:l}";
        var logger = LogFactory.GetLogger(typeof(Plugin));
        if (isWarning)
        {
            logger.Warning(Template, text);
        }
        else
        {
            logger.Information(Template, text);
        }
    }
}
