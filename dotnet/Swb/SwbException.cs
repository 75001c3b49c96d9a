namespace Swb;

/// <summary>The kind of a failure. Later versions may add kinds.</summary>
public enum ErrorKind
{
    /// <summary>The native library is missing, cannot be loaded, or is of another version.</summary>
    Library = -1,
    /// <summary>A number is out of range, or text is malformed.</summary>
    InvalidArgument = 1,
    /// <summary>A file is missing, unreadable, unwritable or wrong, or there is no such map.</summary>
    File = 2,
    /// <summary>The scene refused a change.</summary>
    Scene = 3,
    /// <summary>An object is in use by another call.</summary>
    Busy = 4,
    /// <summary>A fault in the library. The objects that the call was changing can now only be disposed of.</summary>
    Panic = 6,
    /// <summary>A graph is out of date or for another sort of mover, or the map is too broken up for one.</summary>
    Graph = 7,
}

/// <summary>A failure of the native library. The message names the cause and the remedy.</summary>
/// <param name="kind">The kind of failure.</param>
/// <param name="message">What went wrong.</param>
/// <param name="cause">The exception that led to it, if there was one.</param>
public sealed class SwbException(ErrorKind kind, string message, Exception? cause = null) : Exception(message, cause)
{
    /// <summary>The kind of failure.</summary>
    public ErrorKind Kind { get; } = kind;
}
