using Server;

namespace Swb.ModernUO;

/// <summary>One of the server's maps, and our world for it.</summary>
internal sealed record ServedMap(Map Map, World World, SectorReader Sectors)
{
    public bool HasLoggedRefusal { get; set; }
}

/// <summary>The maps whose terrain we are sure to have as the server has it.</summary>
internal sealed class ServedMaps
{
    private readonly Shard shard;
    private readonly LiveTiles tiles = new();
    private readonly List<ServedMap> served = [];

    public ServedMaps(Shard shard)
    {
        this.shard = shard;
        CheckTiles();
        foreach (var map in shard.GetMaps().Select(map => Map.Maps.ElementAtOrDefault(map.Number)).OfType<Map>())
        {
            if (Open(map, null) is { } world)
            {
                served.Add(new ServedMap(map, world, new SectorReader(map)));
            }
        }

        Plugin.ReportNotices(shard);
    }

    public IReadOnlyList<TileDifference> TileDifferences { get; private set; } = [];

    public ServedMap? Find(Map map)
    {
        foreach (var candidate in served)
        {
            if (candidate.Map == map)
            {
                return candidate;
            }
        }

        return null;
    }

    /// <summary>Follows any change to the server's tile table.</summary>
    public void CheckTiles()
    {
        if (!tiles.Refresh())
        {
            return;
        }

        var before = TileDifferences;
        TileDifferences = shard.SetTiles(tiles.Land, tiles.Items);
        if (TileDifferences.Count > 0)
        {
            Log.Warning(DescribeTiles());
        }

        if (before.Count + TileDifferences.Count > 0)
        {
            served.RemoveAll(entry => Open(entry.Map, entry.World) is null);
        }
    }

    public string WriteCorrections() => shard.WriteCorrections();

    public string DescribeTiles()
    {
        const int MostListed = 40;
        var ids = TileDifferences.Take(MostListed).Select(tile => $"{(tile.IsLand ? "land " : "")}0x{tile.Id:X4}");
        var rest = TileDifferences.Count > MostListed ? $" and {TileDifferences.Count - MostListed} more" : "";
        var remedy = TileDifferences.All(tile => tile.CanBeCorrected)
            ? $"Use {CommandSystem.Prefix}Swb corrections and restart."
            : "A corrections file cannot change land or a name, so make those changes in tiledata.mul.";
        return $"the server's tile table differs from the bakes' at {string.Join(", ", ids)}{rest}. " +
            $"Routes follow the server's table, and do without the bakes. {remedy}";
    }

    public override string ToString() => served.Count == 0
        ? "no map"
        : string.Join(", ", served.Select(entry => entry.Map.Name + (entry.World.Info.HasBake ? "" : " (no bake)")));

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
            fault = Log.Describe(error);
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
