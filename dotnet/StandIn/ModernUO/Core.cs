// What snapshots read of ModernUO's core, and other servers have not.

namespace Server
{
    public static partial class EventSink
    {
        public static event Action? WorldSave, Shutdown;

        public static void InvokeWorldSave() => WorldSave?.Invoke();

        public static void InvokeShutdown() => Shutdown?.Invoke();
    }

    public static partial class ServerConfiguration
    {
        public static List<string> DataDirectories => ["Client"];

        public static bool GetSetting(string key, bool defaultValue) => defaultValue;
    }

    public static class ClientVersion
    {
        public static Version Version7090 => new(7, 0, 9, 0);
    }

    public static class UOClient
    {
        public static Version? ServerClientVersion => new(7, 0, 0, 0);
    }

    public static class TileMatrixPatch
    {
        public static bool PatchLandEnabled => false;

        public static bool PatchStaticsEnabled => false;
    }

    public sealed partial class TileMatrix
    {
        public static bool Pre6000ClientSupport => false;
    }

    public static class MultiData
    {
        public static MultiComponentList Cottage { get; } = new() { List = [new(1, 0, 0, 0)] };

        public static MultiComponentList GetComponents(int id) => Cottage;
    }

    public static class AssemblyHandler
    {
        public static Type? FindTypeByName(string name) => AppDomain.CurrentDomain.GetAssemblies()
            .Select(it => it.GetType($"Server.Mobiles.{name}") ?? it.GetType($"Server.Items.{name}"))
            .FirstOrDefault(type => type is not null);
    }

    public sealed record ExpansionInfo(Maps.MapSelectionFlags MapSelectionFlags)
    {
        public static ExpansionInfo CoreExpansion => new(Maps.MapSelectionFlags.Sample);
    }

    public sealed partial class Map
    {
        public int MapID => MapIndex;

        public Sector GetRealSector(int x, int y) => InvalidSector;

        public sealed class Sector
        {
            private readonly Collections.ValueLinkList<Item> _items = [];

            public List<Item> Items => _items;
        }
    }
}

namespace Server.Collections
{
    public sealed class ValueLinkList<T> : List<T>;
}

namespace Server.Maps
{
    public enum MapSelectionFlags { Sample }

    public static class MapSelection
    {
        public static MapSelectionFlags ToSelectionFlag(this Map map) => MapSelectionFlags.Sample;

        public static bool Includes(this MapSelectionFlags flags, MapSelectionFlags flag) => flags == flag;
    }
}

namespace Server.Movement
{
    public static partial class Movement
    {
        public static object? Impl => null;
    }
}
