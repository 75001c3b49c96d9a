#nullable enable

using Server;
using SwbPlugin;

namespace Swb.ModernUO;

/// <summary>The maps whose files and bakes the library has read, and is sure to have as the server has them.</summary>
internal sealed class ShardMaps : ServedMaps
{
    private readonly Shard shard;
    private readonly LiveTiles tiles = new();
    private readonly List<(ServedMap Served, World World)> maps = [];
    private IReadOnlyList<TileDifference> differences = [];

    public ShardMaps(Shard shard)
    {
        this.shard = shard;
        Refresh();
        foreach (var map in shard.GetMaps().Select(map => Map.Maps.ElementAtOrDefault(map.Number)).OfType<Map>())
        {
            if (Open(map, null) is { } world)
            {
                maps.Add((new ServedMap(map, world.Handle.DangerousGetHandle()), world));
            }
        }

        ReportNotices(shard);
    }

    public static void ReportNotices(Shard shard)
    {
        foreach (var notice in shard.TakeNotices().Where(notice => notice.IsWarning))
        {
            Log.Warning(notice.Text);
        }
    }

    /// <summary>A failure of the binding, as the common source knows it.</summary>
    public static PluginException Explain(SwbException error) =>
        new(error.Kind == ErrorKind.Library ? $"{error.Message}. {Library.Reinstall}" : error.Message);

    public static T Explained<T>(Func<T> work)
    {
        try
        {
            return work();
        }
        catch (SwbException error)
        {
            throw Explain(error);
        }
    }

    public override ServedMap? Find(Map map)
    {
        foreach (var (served, _) in maps)
        {
            if (served.Map == map)
            {
                return served;
            }
        }

        return null;
    }

    public override void Refresh()
    {
        if (!tiles.Refresh())
        {
            return;
        }

        static Tile[] Convert(SwbTile[] table) =>
            Array.ConvertAll(table, tile => new Tile(tile.flags, tile.height, tile.is_hover_over != 0));
        var before = differences;
        differences = Explained(() => shard.SetTiles(Convert(tiles.Land), Convert(tiles.Items)));
        if (Remark() is { } remark)
        {
            Log.Warning(remark);
        }

        if (before.Count + differences.Count > 0)
        {
            maps.RemoveAll(entry => Open(entry.Served.Map, entry.World) is null);
        }
    }

    public override string? Remark() => differences.Count > 0 ? DescribeTiles() : null;

    public override string WriteCorrections()
    {
        Refresh();
        return differences.Any(tile => tile.CanBeCorrected)
            ? $"Wrote {Explained(() => shard.WriteCorrections())}. The next boot bakes the maps with it."
            : "The server's tile table has no difference that a corrections file could remove.";
    }

    public override string ToString() => maps.Count == 0
        ? "no map"
        : string.Join(", ", maps.Select(it => it.Served.Map.Name + (it.World.Info.HasBake ? "" : " (no bake)")));

    private string DescribeTiles()
    {
        const int MostListed = 40;
        var ids = differences.Take(MostListed).Select(tile => $"{(tile.IsLand ? "land " : "")}0x{tile.Id:X4}");
        var rest = differences.Count > MostListed ? $" and {differences.Count - MostListed} more" : "";
        var remedy = differences.All(tile => tile.CanBeCorrected)
            ? $"Use {CommandSystem.Prefix}Swb corrections and restart."
            : "A corrections file cannot change land or a name, so make those changes in tiledata.mul.";
        return $"the server's tile table differs from the bakes' at {string.Join(", ", ids)}{rest}. " +
            $"Routes follow the server's table, and do without the bakes. {remedy}";
    }

    /// <summary>Opens a map's world, or reloads it. Null, after one line in the log, if it cannot be served.</summary>
    private World? Open(Map map, World? world)
    {
        string? fault;
        try
        {
            world?.Reload(shard);
            world ??= shard.OpenWorld(map.MapIndex);
            fault = Mismatch(map, world.Info);
        }
        catch (SwbException error) when (error.Kind == ErrorKind.File)
        {
            fault = Log.Describe(Explain(error));
        }

        if (fault is null)
        {
            return world;
        }

        world?.Dispose();
        Log.Warning($"{map.Name}: {fault} The server's own search is in use there.");
        return null;
    }

    private static string? Mismatch(Map map, WorldInfo ours)
    {
        if (ours.MapFilesFingerprint != map.Tiles.MapFilesFingerprint)
        {
            return $"the fingerprint of its files is {ours.MapFilesFingerprint:x16}, and the server has " +
                $"{map.Tiles.MapFilesFingerprint:x16}. If they have changed, restart.";
        }

        return (ours.Width, ours.Height) == (map.Width, map.Height)
            ? null
            : $"Data/map-definitions.json makes it {ours.Width}x{ours.Height}, " +
                $"and the server has {map.Width}x{map.Height}.";
    }
}
