using Swb.Interop;

namespace Swb;

/// <summary>What a world was made from.</summary>
public readonly struct WorldInfo
{
    private readonly SwbWorldInfo native;

    internal WorldInfo(in SwbWorldInfo native) => this.native = native;

    /// <summary>The map's number.</summary>
    public int Map => (int)native.map;

    /// <summary>Its width in cells.</summary>
    public int Width => (int)native.width;

    /// <summary>Its height in cells.</summary>
    public int Height => (int)native.height;

    /// <summary>Whether a bake is in use.</summary>
    public bool HasBake => native.has_bake;

    /// <summary>
    /// The hash of the tile table, land and statics files, by which a ModernUO server accepts a bake.
    /// </summary>
    public ulong Fingerprint => native.fingerprint;

    /// <summary>The hash of the land and statics files alone.</summary>
    public ulong MapFilesFingerprint => native.map_files_fingerprint;
}

/// <summary>
/// One map's terrain, its bake, and its scene of multis, items and mobiles. Any number of threads can query it between
/// changes. A change during a query, or a query during a change, fails with <see cref="ErrorKind.Busy"/>.
/// </summary>
public sealed unsafe class World : IDisposable
{
    internal World(SwbWorld* pointer) => Handle = new(pointer, &Native.swb_world_free);

    /// <summary>What it was made from.</summary>
    public WorldInfo Info
    {
        get
        {
            using var world = Handle.Use();
            SwbWorldInfo info;
            Native.swb_world_info(world.Pointer, &info).Check();
            return new WorldInfo(info);
        }
    }

    internal Handle<SwbWorld> Handle { get; }

    /// <summary>
    /// Reads the map's files and its bake again, takes the shard's present tile table, and keeps the scene.
    /// </summary>
    public void Reload(Shard shard)
    {
        ArgumentNullException.ThrowIfNull(shard);
        using var world = Handle.Use();
        using var source = shard.Handle.Use();
        Native.swb_world_reload(world.Pointer, source.Pointer).Check();
    }

    /// <summary>
    /// Says that the sector with the cell (x, y) in it now holds exactly these. Saying the same again costs one
    /// comparison. Multis that were placed by serial are not affected.
    /// </summary>
    public void SetSector(int x, int y, SectorContents contents)
    {
        ArgumentNullException.ThrowIfNull(contents);
        using var world = Handle.Use();
        try
        {
            var native = contents.Lend();
            Native.swb_world_set_blocks(world.Pointer, native.blocks, native.block_count).Check();
            Native.swb_world_set_barriers(world.Pointer, x, y, native.barriers, native.barrier_count).Check();
            Native.swb_world_set_sector(world.Pointer, x, y, &native.contents).Check();
        }
        finally
        {
            contents.Release();
        }
    }

    /// <summary>Places a house or a boat of a client's design, under a serial that is not in use.</summary>
    public void AddMulti(uint serial, ushort id, Position position) =>
        AddMulti(serial, new SwbMulti { id = id, position = position.ToNative() });

    /// <summary>Places a multi that brings its own parts, under a serial that is not in use.</summary>
    public void AddMulti(uint serial, Design design, Position position)
    {
        ArgumentNullException.ThrowIfNull(design);
        using var parts = design.Handle.Use();
        AddMulti(serial, new SwbMulti { design = parts.Pointer, position = position.ToNative() });
    }

    /// <summary>Moves a multi. What stands on it is the host's to move.</summary>
    public void MoveMulti(uint serial, Position position)
    {
        using var world = Handle.Use();
        Native.swb_world_move_multi(world.Pointer, serial, position.ToNative()).Check();
    }

    /// <summary>Gives a multi another design of the client's, which is how a boat changes its heading.</summary>
    public void TurnMulti(uint serial, ushort id)
    {
        using var world = Handle.Use();
        Native.swb_world_turn_multi(world.Pointer, serial, id).Check();
    }

    /// <summary>Gives a multi parts of its own.</summary>
    public void RedesignMulti(uint serial, Design design)
    {
        ArgumentNullException.ThrowIfNull(design);
        using var world = Handle.Use();
        using var parts = design.Handle.Use();
        Native.swb_world_redesign_multi(world.Pointer, serial, parts.Pointer).Check();
    }

    /// <summary>Takes a multi away.</summary>
    public void RemoveMulti(uint serial) => Remove(&Native.swb_world_remove_multi, serial);

    /// <summary>Adds an item, or replaces the one with its serial.</summary>
    public void PutItem(in SceneItem item)
    {
        using var world = Handle.Use();
        var native = item.ToNative();
        Native.swb_world_put_item(world.Pointer, &native).Check();
    }

    /// <summary>Takes an item away.</summary>
    public void RemoveItem(uint serial) => Remove(&Native.swb_world_remove_item, serial);

    /// <summary>Adds a mobile, or replaces the one with its serial.</summary>
    public void PutMobile(in SceneMobile mobile)
    {
        using var world = Handle.Use();
        var native = mobile.ToNative();
        Native.swb_world_put_mobile(world.Pointer, &native).Check();
    }

    /// <summary>Takes a mobile away.</summary>
    public void RemoveMobile(uint serial) => Remove(&Native.swb_world_remove_mobile, serial);

    /// <summary>Frees the world.</summary>
    public void Dispose() => Handle.Dispose();

    private void AddMulti(uint serial, SwbMulti multi)
    {
        using var world = Handle.Use();
        Native.swb_world_add_multi(world.Pointer, serial, &multi).Check();
    }

    private void Remove(delegate*<SwbWorld*, uint, SwbStatus> remove, uint serial)
    {
        using var world = Handle.Use();
        remove(world.Pointer, serial).Check();
    }
}
