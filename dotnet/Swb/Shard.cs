using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Swb.Interop;

namespace Swb;

/// <summary>A kind of server.</summary>
public enum ServerKind : uint
{
    /// <summary>ModernUO.</summary>
    ModernUO = Native.SWB_MODERNUO,

    /// <summary>ServUO.</summary>
    ServUO = Native.SWB_SERVUO,

    /// <summary>RunUO.</summary>
    RunUO = Native.SWB_RUNUO,
}

/// <summary>What to open. Give <see cref="Folder"/>, <see cref="ClientFolders"/> or <see cref="Snapshot"/>.</summary>
public sealed record ShardOptions
{
    /// <summary>A server's folder, or one whose Distribution is one. Without it, the maps are the stock ones.</summary>
    public string? Folder { get; init; }

    /// <summary>Client folders in search order, in place of the shard's own.</summary>
    public IReadOnlyList<string> ClientFolders { get; init; } = [];

    /// <summary>The client's version, such as "7.0.102.3", in place of the one that would be detected.</summary>
    public string? ClientVersion { get; init; }

    /// <summary>A corrections file, or "none", in place of the shard's own corrections or the stock server's.</summary>
    public string? Corrections { get; init; }

    /// <summary>Where the bakes are, in place of the shard's Data/Pathfinding or the current folder.</summary>
    public string? BakeFolder { get; init; }

    /// <summary>Whose rules and stock corrections apply, in place of the folder's or the snapshot's.</summary>
    public ServerKind? Rules { get; init; }

    /// <summary>The name or the number of the only map to use.</summary>
    public string? Map { get; init; }

    /// <summary>The size of the only map, in cells.</summary>
    public (int Width, int Height)? Size { get; init; }

    /// <summary>A snapshot for decorated worlds, in place of the shard's own. It needs no folder.</summary>
    public string? Snapshot { get; init; }

    /// <summary>Whether decorated worlds come from the shard's data files, though it has a snapshot.</summary>
    public bool UsesDataFiles { get; init; }
}

/// <summary>A map that has files.</summary>
/// <param name="Number">Its number. In a ModernUO folder this is its index.</param>
/// <param name="CanBeBaked">False if its index is not its id, for then the server would not open its bake.</param>
public readonly record struct MapInfo(int Number, bool CanBeBaked);

/// <summary>Something that a user should know, though it did not stop the work.</summary>
/// <param name="Text">A sentence that names the file and the remedy.</param>
/// <param name="IsWarning">The result may not be what the user wants. Other notices only explain a choice.</param>
public readonly record struct Notice(string Text, bool IsWarning);

/// <summary>How far a bake has come. Both numbers are 0 while another process bakes the same file.</summary>
/// <param name="Done">Chunks so far.</param>
/// <param name="Total">Chunks in all.</param>
public readonly record struct BakeProgress(long Done, long Total);

/// <summary>A ModernUO folder or client folders. It holds no file open, and serves one call at a time.</summary>
public sealed unsafe partial class Shard : IDisposable
{
    private Shard(SwbShard* pointer) => Handle = new(pointer, &Native.swb_shard_free);

    internal Handle<SwbShard> Handle { get; }

    /// <summary>Opens a ModernUO folder as its server would.</summary>
    public static Shard Open(string folder) => Open(new ShardOptions { Folder = folder });

    /// <summary>Reads the configuration and the tile table. No map's files are read yet.</summary>
    public static Shard Open(ShardOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        Library.CheckVersion();
        using var strings = new Utf8Strings();
        var folders = options.ClientFolders.Select(folder => (nint)strings.Add(folder)).ToArray();
        fixed (nint* first = folders)
        {
            var native = new SwbShardOptions
            {
                folder = strings.Add(options.Folder),
                client_folders = (byte**)first,
                client_folder_count = (nuint)folders.Length,
                client_version = strings.Add(options.ClientVersion),
                corrections = strings.Add(options.Corrections),
                bake_folder = strings.Add(options.BakeFolder),
                map = strings.Add(options.Map),
                width = (uint)(options.Size?.Width ?? 0),
                height = (uint)(options.Size?.Height ?? 0),
            };
            SwbShard* pointer;
            var data = options.UsesDataFiles ? Native.SWB_DATA_FILES
                : options.Snapshot is null ? Native.SWB_USUAL_DATA
                : Native.SWB_SNAPSHOT;
            var snapshot = strings.Add(options.Snapshot);
            var server = (uint?)options.Rules ?? Native.SWB_USUAL_SERVER;
            Native.swb_shard_open_with(&native, data, snapshot, server, &pointer).Check();
            return new Shard(pointer);
        }
    }

    /// <summary>The maps that have files.</summary>
    public IReadOnlyList<MapInfo> GetMaps() =>
        [.. List<SwbMap>(&Native.swb_shard_maps).Select(map => new MapInfo((int)map.number, map.can_be_baked))];

    /// <summary>The notices that have arisen since this was last called.</summary>
    public IReadOnlyList<Notice> TakeNotices()
    {
        using var shard = Handle.Use();
        List<Notice> notices = [];
        lock (Handle)
        {
            while (true)
            {
                SwbNotice notice;
                Native.swb_shard_next_notice(shard.Pointer, &notice).Check();
                if (Library.Text(notice.text) is not { } text)
                {
                    return notices;
                }

                notices.Add(new Notice(text, notice.is_warning));
            }
        }
    }

    /// <summary>Whether a map's bake is whole, and was made from the map's present files.</summary>
    public bool IsBakeFresh(int map)
    {
        using var shard = Handle.Use();
        bool isFresh;
        Native.swb_shard_is_bake_fresh(shard.Pointer, (uint)map, &isFresh).Check();
        return isFresh;
    }

    /// <summary>Bakes a map on every core, unless its bake is fresh. Returns whether it was baked.</summary>
    /// <param name="map">The map's number.</param>
    /// <param name="progress">Runs on the calling thread. Its exception is thrown when the bake has ended.</param>
    public bool RefreshBake(int map, Action<BakeProgress>? progress = null)
    {
        using var shard = Handle.Use();
        var listener = new Listener { Progress = progress };
        bool wasBaked;
        var context = Unsafe.AsPointer(ref listener);
        var status = Native.swb_shard_refresh_bake(shard.Pointer, (uint)map, &Report, context, &wasBaked);
        listener.Failure?.Throw();
        status.Check();
        return wasBaked;
    }

    /// <summary>
    /// Reads a map's land and statics into memory, with its bake if that is fresh, and the client's designs.
    /// </summary>
    public World OpenWorld(int map)
    {
        using var shard = Handle.Use();
        SwbWorld* pointer;
        Native.swb_world_open(shard.Pointer, (uint)map, &pointer).Check();
        return new World(pointer);
    }

    /// <summary>
    /// <see cref="OpenWorld"/>, with all that the shard's snapshot, or else its data files, put on the map, as the swb
    /// program has it. The serials are from 0x80000000 up. Locked doors and private houses bar wild creatures, and a
    /// notice tells the source and its age.
    /// </summary>
    public World OpenDecoratedWorld(int map)
    {
        using var shard = Handle.Use();
        SwbWorld* pointer;
        Native.swb_world_open_decorated(shard.Pointer, (uint)map, &pointer).Check();
        return new World(pointer);
    }

    /// <summary>Frees the shard. Its worlds stay open.</summary>
    public void Dispose() => Handle.Dispose();

    private T[] List<T>(delegate*<SwbShard*, T*, nuint, nuint*, SwbStatus> list) where T : unmanaged
    {
        using var shard = Handle.Use();
        nuint count;
        list(shard.Pointer, null, 0, &count).Check();
        var values = new T[count];
        fixed (T* first = values)
        {
            list(shard.Pointer, first, count, &count).Check();
        }

        return values;
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Report(void* context, ulong done, ulong total)
    {
        ref var listener = ref Unsafe.AsRef<Listener>(context);
        try
        {
            listener.Progress?.Invoke(new BakeProgress((long)done, (long)total));
        }
        catch (Exception error)
        {
            (listener.Progress, listener.Failure) = (null, ExceptionDispatchInfo.Capture(error));
        }
    }

    /// <summary>Lives on the caller's stack, so a pointer to it stays good during the call.</summary>
    private struct Listener
    {
        public Action<BakeProgress>? Progress;
        public ExceptionDispatchInfo? Failure;
    }
}
