// What snapshots and stuck places read of ModernUO's scripts, and other servers have not.

namespace Server.Engines.Spawners
{
    public sealed record SpawnerEntry(string SpawnedName, int SpawnedMaxCount = 1, string? Properties = null)
    {
        public int SpawnedProbability => 100;

        public string? Parameters => null;

        public List<object> Spawned { get; } = [];
    }

    public class BaseSpawner : Item
    {
        public int Count { get; set; }

        public bool Running { get; set; } = true;

        public Rectangle3D SpawnBounds { get; set; }

        public List<SpawnerEntry> Entries { get; } = [];
    }

    public class RegionSpawner : BaseSpawner
    {
        public Region? SpawnRegion { get; set; }
    }
}

namespace Server.Engines.CharacterCreation
{
    public static class CharacterCreation
    {
        public static CityInfo[] GetStartingCities() => [new("Square", new(100, 130, 0), Map.Maps[0]!)];
    }
}

namespace Server.Engines.Help
{
    public static class HelpEvents
    {
        public static event Action<Mobile>? StuckMenu;

        public static event Action<PageEntry>? PageEnqueued;

        public static void OpenStuckMenu(Mobile player) => StuckMenu?.Invoke(player);

        public static void Page(PageEntry page) => PageEnqueued?.Invoke(page);
    }
}

namespace Server.Mobiles
{
    public sealed class BaseAI
    {
        private bool _approachGaveUp;

        public bool HasGivenUp { get => _approachGaveUp; set => _approachGaveUp = value; }
    }

    public partial class BaseCreature
    {
        public BaseAI AIObject { get; } = new();
    }
}
