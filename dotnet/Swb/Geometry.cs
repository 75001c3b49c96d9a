using Swb.Interop;

namespace Swb;

/// <summary>A cell and a height.</summary>
/// <param name="X">Cells east, at most a million either way.</param>
/// <param name="Y">Cells south, at most a million either way.</param>
/// <param name="Z">The height, from -32768 to 32767.</param>
public readonly record struct Position(int X, int Y, int Z)
{
    internal SwbPosition ToNative() => new() { x = X, y = Y, z = Z };

    internal static Position Of(SwbPosition native) => new(native.x, native.y, native.z);

    internal static Position? Of(SwbPlace native) => native.exists ? Of(native.position) : null;
}

/// <summary>A rectangle of cells, its edges included.</summary>
/// <param name="West">The least x.</param>
/// <param name="North">The least y.</param>
/// <param name="East">The greatest x.</param>
/// <param name="South">The greatest y.</param>
public readonly record struct Area(int West, int North, int East, int South)
{
    internal SwbArea ToNative() => new() { west = West, north = North, east = East, south = South };
}

/// <summary>One of the eight directions, numbered as the game does.</summary>
public enum Direction
{
    /// <summary>Towards a lower y.</summary>
    North,
    /// <summary>The game calls it "right".</summary>
    NorthEast,
    /// <summary>Towards a greater x.</summary>
    East,
    /// <summary>The game calls it "down".</summary>
    SouthEast,
    /// <summary>Towards a greater y.</summary>
    South,
    /// <summary>The game calls it "left".</summary>
    SouthWest,
    /// <summary>Towards a lower x.</summary>
    West,
    /// <summary>The game calls it "up".</summary>
    NorthWest,
}

/// <summary>Where a mover lands in each direction.</summary>
public readonly struct Steps
{
    private readonly SwbSteps native;

    internal Steps(in SwbSteps native) => this.native = native;

    /// <summary>The height of the landing in a direction, or null if that step is not allowed.</summary>
    public unsafe int? this[Direction direction]
    {
        get
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)direction, 7u, nameof(direction));
            return (native.open >> (int)direction & 1) == 1 ? native.heights[(int)direction] : null;
        }
    }
}
