#nullable enable
using System.Collections;
using System.Runtime.CompilerServices;
using System.Text.Json;
using Server;
using Server.Collections;
using Server.Engines.CharacterCreation;
using Server.Engines.Help;
using Server.Engines.Spawners;
using Server.Items;
using Server.Maps;
using Server.Mobiles;
using Server.Multis;

namespace SwbPlugin;

/// <summary>What snapshots and stuck places need that is particular to ModernUO.</summary>
internal static class SnapshotHost
{
    public const string Rules = "modernuo";

    private static readonly Lazy<HashSet<string>> RegionFileTexts = new(ReadRegionFile);

    public static string CommandPrefix => CommandSystem.Prefix;

    public static void Listen(Action onSave, Action onShutdown, Action everySecond, Action<Mobile, Map, Point3D> onPlea)
    {
        EventSink.WorldSave += onSave;
        EventSink.Shutdown += onShutdown;
        Server.Timer.DelayCall(TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(1), everySecond);
        HelpEvents.StuckMenu += player => onPlea(player, player.Map, player.Location);
        HelpEvents.PageEnqueued += page =>
        {
            if (page.Type == PageType.Stuck)
            {
                onPlea(page.Sender, page.PageMap, page.PageLocation);
            }
        };
    }

    public static void AddSettings(SnapshotLine header)
    {
        var version = UOClient.ServerClientVersion;
        var hasLongParts = ServerConfiguration.GetSetting(
            "maps.enablePostHSMultiComponentFormat", version == null || version >= ClientVersion.Version7090);
        var folders = ServerConfiguration.DataDirectories.Select(it => Path.GetFullPath(it, Core.BaseDirectory));
        header.Add("clientFolders", folders.ToList())
            .AddAlways("landPatches", TileMatrixPatch.PatchLandEnabled)
            .AddAlways("staticsPatches", TileMatrixPatch.PatchStaticsEnabled)
            .AddAlways("longMultiParts", hasLongParts)
            .AddAlways("trammelFromFelucca", TileMatrix.Pre6000ClientSupport)
            .Add("movement", Server.Movement.Movement.Impl?.GetType().Name)
            .Add("commandPrefix", CommandPrefix);
    }

    /// <summary>
    /// Visits what lies on the ground in a column of sectors. After the last column, it visits what is off the map and
    /// returns false. The public calls would make each sector that is not there yet.
    /// </summary>
    public static bool VisitColumn(Map map, int x, Action<Item> visit)
    {
        var sectors = SectorsOf(map);
        foreach (var sector in x < sectors.Length ? sectors[x] ?? [] : [map.GetRealSector(-1, -1)])
        {
            if (sector is not null)
            {
                foreach (var item in ItemsOf(sector))
                {
                    if (item is { Deleted: false, Parent: null })
                    {
                        visit(item);
                    }
                }
            }
        }

        return x < sectors.Length;
    }

    public static Func<int, long> LandIn(Map map)
    {
        var tiles = map.Tiles;
        return SnapshotMembers.Get(tiles, "_uopMapEntries") is null ? at => at : at => tiles.FindOffset(at);
    }

    public static bool IsAsInClient(BaseMulti multi, MultiComponentList design) =>
        design == MultiData.GetComponents(multi.ItemID) && design.List.Length > 0;

    /// <summary>What a house's grounds are to wild creatures, or null if they are open.</summary>
    public static string? KeyOfGrounds(BaseMulti multi) => multi switch
    {
        BaseHouse { IsAosRules: false } => "noSpawns",
        BaseHouse { Public: false } => "private",
        _ => null,
    };

    public static bool IsOfferedByGates(Map map) =>
        ExpansionInfo.CoreExpansion.MapSelectionFlags.Includes(map.ToSelectionFlag());

    /// <summary>A region that a script has made may be named after a player, so it goes by its class.</summary>
    public static string NameOf(Region region) =>
        region.Name is { } name && RegionFileTexts.Value.Contains(name)
            ? SnapshotLine.Shorten(name)
            : region.GetType().Name;

    public static IEnumerable StartCities() => CharacterCreation.GetStartingCities();

    public static Type? FindClass(string name) => AssemblyHandler.FindTypeByName(name);

    public static Func<Item, SnapshotSpawner>? SpawnerReaderOf(Type type) =>
        type.IsAssignableTo(typeof(BaseSpawner)) ? item => Read((BaseSpawner)item) : null;

    /// <summary>Regions spawn nothing by themselves here.</summary>
    public static IEnumerable<SnapshotSpawner> RegionSpawns() => [];

    public static bool HasGivenUp(BaseCreature creature) => SnapshotMembers.Flag(creature.AIObject, "_approachGaveUp");

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "m_Sectors")]
    private static extern ref Map.Sector?[]?[] SectorsOf(Map map);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_items")]
    private static extern ref ValueLinkList<Item> ItemsOf(Map.Sector sector);

    private static SnapshotSpawner Read(BaseSpawner item)
    {
        var spawner = new SnapshotSpawner(item) { Count = item.Count, IsRunning = item.Running };
        if (item is RegionSpawner { SpawnRegion: var region })
        {
            Array.ForEach(region is not null && region.Map == item.Map ? region.Area : [], spawner.AddBox);
        }
        else if (item.SpawnBounds != default)
        {
            spawner.AddBox(item.SpawnBounds);
        }

        foreach (var entry in item.Entries)
        {
            if (entry.SpawnedProbability > 0 && entry.SpawnedMaxCount > 0)
            {
                var named = SnapshotEntry.Of(entry.SpawnedName, FindClass);
                var isPlain = string.IsNullOrEmpty(entry.Properties) && string.IsNullOrEmpty(entry.Parameters);
                spawner.Entries.Add((isPlain ? named : named.Apart()).LearnFrom(entry.Spawned));
            }
        }

        return spawner;
    }

    private static HashSet<string> ReadRegionFile()
    {
        var path = Path.Combine(Core.BaseDirectory, "Data", "regions.json");
        var reader = new Utf8JsonReader(
            System.Text.Encoding.UTF8.GetBytes(File.Exists(path) ? File.ReadAllText(path) : "[]"),
            new JsonReaderOptions { AllowTrailingCommas = true, CommentHandling = JsonCommentHandling.Skip });
        HashSet<string> texts = [];
        while (reader.Read())
        {
            if (reader.TokenType == JsonTokenType.String)
            {
                texts.Add(reader.GetString()!);
            }
        }

        return texts;
    }
}
