using System.Runtime.InteropServices;

namespace Swb.Interop;

/// <summary>Copies of strings for the length of one native call.</summary>
internal sealed unsafe class Utf8Strings : IDisposable
{
    private readonly List<nint> copies = [];

    public byte* Add(string? text)
    {
        if (text?.Contains('\0') == true)
        {
            throw new SwbException(ErrorKind.InvalidArgument, "a path or a name has a NUL in it");
        }

        copies.Add(Marshal.StringToCoTaskMemUTF8(text));
        return (byte*)copies[^1];
    }

    public void Dispose() => copies.ForEach(Marshal.FreeCoTaskMem);
}
