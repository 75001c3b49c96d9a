#nullable enable

using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Server;
using Server.Engines.Pathing;
using Server.Items;
using Server.Movement;
using Server.PathAlgorithms;
using Server.Regions;

namespace SwbPlugin;

/// <summary>
/// What the common source needs of ModernUO. A sector is named by its north-west cell, and a list that is returned is
/// valid until the next call.
/// </summary>
internal static partial class Host
{
    public const string SettingsFile = "Configuration/modernuo.json";

    private const int SpectralBody = 0x3DB;

    private static readonly List<Item> Items = [];
    private static readonly List<Mobile> Mobiles = [];
    private static readonly List<BaseMulti> Multis = [];

    public static bool ReadsBakes => true;

    /// <summary>Whether a wild creature is kept off the grounds of public houses too.</summary>
    public static bool EveryHouseBarsTheWild => false;

    /// <summary>See <see cref="Door.IsSealed"/>.</summary>
    public static bool HasSealedDoors => false;

    /// <summary>See <see cref="LiveBlocks"/>.</summary>
    public static bool IsSlowToHash => false;

    public static PathAlgorithm OwnSearch => BitmapAStarAlgorithm.Instance;

    /// <summary>The cell on which the step rule lets a mobile be in nobody's way.</summary>
    public static Point3D RuleGoal
    {
        get => MovementImpl.Goal;
        set => MovementImpl.Goal = value;
    }

    /// <summary>A setting's text, given that of an entry whose name is the same in some letter case.</summary>
    public static string? Setting(string name, string? alike) => ServerConfiguration.GetSetting(name, alike);

    public static bool IsTerMur(Map map) => map == Map.TerMur;

    public static bool Flies(Mobile mobile) => mobile.Flying;

    public static bool PassesDoors(Body body) => body.BodyID == SpectralBody;

    /// <summary>Whether a route may lead through other mobiles, if there is no other.</summary>
    public static bool PushesPastMobiles(Mobile mobile) => false;

    /// <summary>Whether a move that the step rule allows is refused because someone stands there.</summary>
    public static bool IsStoppedByMobile(Mobile mobile, Map map, Point3D landing) => false;

    /// <summary>Changes where a mobile is, and tells nothing else of it.</summary>
    public static void SetLocationField(Mobile mobile, Point3D location) => LocationOf(mobile) = location;

    /// <summary>Lets the server's recorder of searches see one of ours.</summary>
    public static void Record(Mobile mobile, Map map, Point3D start, Point3D goal) =>
        PathfindRecorder.RecordIfEnabled(mobile, map, start, goal);

    public static List<Item> ItemsIn(Map map, int x, int y)
    {
        Items.Clear();
        foreach (var item in map.GetItemsInBounds(Sector(x, y)))
        {
            Items.Add(item);
        }

        return Items;
    }

    public static List<Mobile> MobilesIn(Map map, int x, int y)
    {
        Mobiles.Clear();
        foreach (var mobile in map.GetMobilesInBounds(Sector(x, y)))
        {
            Mobiles.Add(mobile);
        }

        return Mobiles;
    }

    public static List<BaseMulti> MultisIn(Map map, int x, int y)
    {
        Multis.Clear();
        foreach (var multi in map.GetMultisInSector(x, y))
        {
            Multis.Add(multi);
        }

        return Multis;
    }

    /// <summary>Adds the regions of the houses in a sector, each once, to a list that is made if need be.</summary>
    public static void AddHouses(Map map, int x, int y, ref List<HouseRegion>? houses)
    {
        foreach (var region in map.GetSector(x, y).Regions)
        {
            if (region is HouseRegion house)
            {
                (houses ??= []).Add(house);
            }
        }
    }

    /// <summary>Adds the parts of multis that the step rule finds on a cell.</summary>
    public static void AddMultiTiles(Map map, int x, int y, List<StaticTile> tiles)
    {
        foreach (var tile in map.Tiles.GetMultiTiles(x, y))
        {
            tiles.Add(tile);
        }
    }

    /// <summary>Three hashes side by side, since the processor can work on them at once.</summary>
    public static ulong Hash(LandTile[] land)
    {
        var (first, second, third) = (0UL, 0UL, 0UL);
        var words = MemoryMarshal.Cast<LandTile, ulong>(land.AsSpan(0, LiveBlocks.Cells));
        for (var i = 0; i + 2 < words.Length; i += 3)
        {
            (first, second, third) = (Mix(first, words[i]), Mix(second, words[i + 1]), Mix(third, words[i + 2]));
        }

        return Mix(Mix(Mix(1, first), second), third);
    }

    private static ulong Mix(ulong hash, ulong word) => (BitOperations.RotateLeft(hash, 29) ^ word) * LiveBlocks.Mixer;

    private static Rectangle2D Sector(int x, int y) => new(x, y, SectorState.Side, SectorState.Side);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "m_Location")]
    private static extern ref Point3D LocationOf(Mobile mobile);
}
