using System.Diagnostics;
using Server;

namespace Swb.ModernUO;

/// <summary>The plug-in's part in the server's boot. Nothing that goes wrong here reaches the server.</summary>
public static class Plugin
{
    /// <summary>Runs when the server has read its configuration, and before it looks for bakes.</summary>
    public static void Boot()
    {
        var settings = Settings.Load();
        if (settings.Mode == Mode.Off)
        {
            Log.Information("turned off by swb.mode. The server's own search is in use.");
            return;
        }

        Attempt(() =>
        {
            var shard = Shard.Open(Core.BaseDirectory);
            ReportNotices(shard);
            foreach (var map in shard.GetMaps().Where(map => map.CanBeBaked && settings.BakeAtBoot))
            {
                Bake(shard, map.Number);
            }

            // The server's scripts have finished with the tile table only then.
            EventSink.ServerStarted += () => Attempt(() => Start(shard, settings));
        });
    }

    internal static void ReportNotices(Shard shard)
    {
        foreach (var notice in shard.TakeNotices().Where(notice => notice.IsWarning))
        {
            Log.Warning(notice.Text);
        }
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
            Log.Warning($"map {map} was not baked: {Log.Describe(error)}");
        }
    }

    private static void ReportWait(int map, BakeProgress progress)
    {
        if (progress.Total == 0)
        {
            Log.Information($"waiting for another program, which is baking map {map}.");
        }
    }

    private static void Start(Shard shard, Settings settings)
    {
        Log.UseServerLogger();
        var maps = new ServedMaps(shard);
        var router = new Router(maps, settings);
        Commands.Register(router);
        Server.Timer.DelayCall(TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(1), router.Watch);
        router.TakeOver();
        Log.Information($"serving {maps}; {settings}.");
    }

    private static void Attempt(Action step)
    {
        try
        {
            step();
        }
        catch (Exception error)
        {
            Log.Warning($"{Log.Describe(error)} The server's own search is in use.");
        }
    }
}
