// What snapshots and stuck places read of ServUO and RunUO, and of their spawner add-ons. None of it is their code.

namespace Server
{
    public static partial class EventSink
    {
        public static event Action<EventArgs>? WorldSave, Shutdown;

        public static void InvokeWorldSave() => WorldSave?.Invoke(EventArgs.Empty);

        public static void InvokeShutdown() => Shutdown?.Invoke(EventArgs.Empty);
    }

    public static class TileMatrixPatch
    {
        public static bool Enabled => false;
    }

    public static class ScriptCompiler
    {
        public static Type? FindTypeByFullName(string name) => Type.GetType(name);

        public static Type? FindTypeByName(string name) =>
            Type.GetType($"Server.Mobiles.{name}") ?? Type.GetType($"Server.Items.{name}");
    }

    public sealed class Sector
    {
        public List<Item> Items { get; } = [];
    }
}

namespace Server.Misc
{
    public static class AccountHandler
    {
        public static CityInfo[] StartingCities => [new("Square", new(100, 130, 0), Map.Maps[0]!)];
    }
}

namespace Server.Network
{
    public sealed record NetState(Mobile Mobile, List<object> Gumps)
    {
        public static List<NetState> Instances { get; } = [];
    }
}

namespace Server.Engines.Help
{
    public sealed class StuckMenu;

    public static class PageQueue
    {
        public static List<PageEntry> List { get; } = [];
    }

    /// <summary>Only for the tests: these servers have no such events.</summary>
    public static class HelpEvents
    {
        public static void OpenStuckMenu(Mobile player)
        {
            player.Frozen = true;
            Network.NetState.Instances.Add(new(player, [new StuckMenu()]));
        }

        public static void Page(PageEntry page) => PageQueue.List.Add(page);
    }
}

namespace Server.Mobiles
{
    public abstract class AnySpawner : Item
    {
        public bool Running { get; set; } = true;

        public int Count { get; set; }

        public int MaxCount => Count;

        public int HomeRange { get; set; }
    }

    public sealed record SpawnObject(string TypeName, int MaxCount, params object[] SpawnedObjects)
    {
        public string SpawnName => TypeName;
    }

    public class XmlSpawner : AnySpawner
    {
        public int m_X, m_Y, m_Width, m_Height;

        public List<SpawnObject> SpawnObjects { get; } = [];
    }

    public static class BaseXmlSpawner
    {
        public static bool IsTypeOrItemKeyword(string name) => name == "SET";
    }

    public class PremiumSpawner : AnySpawner
    {
        public int CountA { get; set; }

        public List<string> CreaturesName { get; } = [];

        public List<string> SubSpawnerA { get; } = [];

        public List<string> SubSpawnerB { get; } = [];

        public List<object> m_CreaturesA { get; } = [];
    }

    public class Spawner : AnySpawner
    {
#if SERVUO
        public int SpawnRange { get; set; }

        public List<SpawnObject> SpawnObjects { get; } = [];
#else
        public bool IgnoreHousing { get; set; }

        public Rectangle2D SpawnArea { get; set; }

        public List<string> SpawnNames { get; } = [];
#endif
    }
}

namespace Server.Regions
{
    public enum SpawnZLevel { Lowest, Highest }

    public sealed record SpawnType(Type Type);

    public sealed record SpawnGroupElement(object SpawnDefinition);

    public sealed record SpawnGroup(params SpawnGroupElement[] Elements);

    public sealed record SpawnEntry(object Definition, int Max, bool Running, Point3D HomeLocation, int HomeRange);

    public class BaseRegion : Region
    {
        public SpawnZLevel SpawnZLevel { get; set; }

        public List<SpawnEntry> Spawns { get; } = [];
    }
}
