using System.Text;
using Server;
using Server.PathAlgorithms;

namespace Swb.Tests;

/// <summary>Boots the stand-in on the sample's map, in the order in which a real server calls a plug-in.</summary>
internal sealed partial class TestServer
{
    public const int Wall = 1, Door = 6, Crate = 7;

    private readonly StringBuilder log = new();

    public TestServer(string folder)
    {
        Core.BaseDirectory = folder;
        Console.SetOut(new StringWriter(log));
        Map.Maps[0] = Map;
        CommandSystem.Register("Path", AccessLevel.GameMaster, MovementPath.Path_OnCommand);
        ReadTiles();
        ReadBlocks();
    }

    public Map Map { get; } = new() { Name = "Sample", Width = 256, Height = 224 };

    public string Log => log.ToString();

    public string[] LogLines => Log.Split(['\r', '\n'], StringSplitOptions.RemoveEmptyEntries);

    public Mobile Staff { get; } = new() { Location = new Point3D(100, 130, 0) };

    public static string PathOf(string name) => Path.Combine(Core.BaseDirectory, name);

    public static void Boot(params (string Key, string Value)[] settings)
    {
        Array.ForEach(settings, setting => Set(setting.Key, setting.Value));
        LoadAssemblies();
        EventSink.InvokeServerStarted();
    }

    public Direction[]? Find(Mobile mobile, Point3D goal)
    {
        var algorithm = MovementPath.OverrideAlgorithm ?? BitmapAStarAlgorithm.Instance;
        var start = mobile.Location;
        return algorithm.CheckCondition(mobile, Map, start, goal) ? algorithm.Find(mobile, Map, start, goal) : null;
    }

    /// <summary>Runs a staff command, and returns what it says.</summary>
    public string Command(string name, string argument = "")
    {
        Staff.Messages.Clear();
        CommandSystem.Entries[name].Handler(new CommandEventArgs(Staff, argument));
        return string.Join("\n", Staff.Messages);
    }

    private void ReadBlocks()
    {
        byte[] Read(string name) => File.ReadAllBytes(PathOf($"Client/{name}0.mul"));
        var (land, index, statics, rows) = (Read("map"), Read("staidx"), Read("statics"), Map.Tiles.BlockHeight);
        for (var block = 0; block < Map.Tiles.BlockWidth * rows; block++)
        {
            var start = BitConverter.ToInt32(index, block * 12);
            var length = BitConverter.ToInt32(index, block * 12 + 4);
            var records = Enumerable.Range(0, start < 0 ? 0 : length / 7).Select(i => start + 7 * i)
                .ToLookup(at => statics[at + 2] + 8 * statics[at + 3]);
            StaticTile Static(int at) => new(BitConverter.ToUInt16(statics, at), (sbyte)statics[at + 4]);
            StaticTile[] Cell(int x, int y) => [.. records[x + 8 * y].Select(Static)];
            LandTile Land(int at) => new(BitConverter.ToInt16(land, at), (sbyte)land[at + 2]);
            var (place, side) = ((block / rows, block % rows), Enumerable.Range(0, 8));
            Map.Tiles.Land[place] = [.. Enumerable.Range(0, 64).Select(cell => Land(block * 196 + 4 + 3 * cell))];
            Map.Tiles.Statics[place] = [.. side.Select(x => side.Select(y => Cell(x, y)).ToArray())];
        }
    }

    /// <summary>
    /// The first 32 kinds of land and of item, which are all that the sample uses, and the stock corrections.
    /// </summary>
    private static void ReadTiles()
    {
        const int LandBytes = 26, ItemBytes = 37, FirstItem = 512 * (4 + 32 * LandBytes) + 4;
        var file = File.ReadAllBytes(PathOf("Client/tiledata.mul"));
        for (var id = 1; id < 32; id++)
        {
            var item = FirstItem + id * ItemBytes;
            TileData.LandTable[id] = new ItemData((TileFlag)BitConverter.ToUInt32(file, 4 + id * LandBytes));
            TileData.ItemTable[id] = new ItemData((TileFlag)BitConverter.ToUInt32(file, item), file[item + 16]);
        }

        const TileFlag NoShoot = (TileFlag)0x2000;
        TileData.ItemTable[0x1940] = new ItemData(TileFlag.None, 4);
        TileData.ItemTable[0x21A2] = new ItemData(NoShoot, 20);
        foreach (var id in Enumerable.Range(0x7C9, 8).Concat([0x2A0, 0x3E0, 0x3E1]))
        {
            TileData.ItemTable[id] = new ItemData(NoShoot);
        }
    }
}
