using System;
using System.Globalization;
using System.IO;
using System.Runtime.InteropServices;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// Loads the native library that has this process's width. It is named by its full path, since mono does not look
    /// beside the server.
    /// </summary>
    internal static class LibraryFile
    {
        /// <summary>Has dlopen find all that the library needs at once, and not at some later call.</summary>
        private const int BindNow = 2;

        public static void Load()
        {
            var isWindows = Path.DirectorySeparatorChar == '\\';
            var isMac = !isWindows && Directory.Exists("/System/Library/CoreServices");
            var width = 8 * IntPtr.Size;
            var name = "swb-native/" + width + "/" +
                (isWindows ? "swb_ffi.dll" : isMac ? "libswb_ffi.dylib" : "libswb_ffi.so");
            var path = Path.GetFullPath(Path.Combine(Core.BaseDirectory, name));
            if (!File.Exists(path))
            {
                throw Fault(name, "is missing");
            }

            // A damaged library can kill the process as it is loaded or used, in a way that cannot be caught.
            if (!File.Exists(path + ".sum") || File.ReadAllText(path + ".sum").Trim() != Checksum(path))
            {
                throw Fault(name, "is damaged, or is not the one that was installed");
            }

            var addressOf = isWindows ? OpenOnWindows(path) : OpenOnUnix(path);
            if (addressOf == null)
            {
                throw Fault(name, "is not made for this system and a process of " + width + " bits");
            }

            Library.Bind(addressOf);
        }

        private static PluginException Fault(string name, string problem)
        {
            return new PluginException("the native library " + name + " " + problem + ". " + Library.Reinstall);
        }

        /// <summary>FNV-1a of 64 bits, as the installer works it out.</summary>
        private static string Checksum(string path)
        {
            var hash = 0xCBF29CE484222325;
            foreach (var value in File.ReadAllBytes(path))
            {
                hash = (hash ^ value) * 0x100000001B3;
            }

            return hash.ToString("x16", CultureInfo.InvariantCulture);
        }

        private static Func<string, IntPtr> OpenOnWindows(string path)
        {
            // Windows would show a dialog about a file that it cannot load, and wait for someone to close it.
            const uint NoDialog = 1;
            var before = Windows.SetErrorMode(NoDialog);
            var library = Windows.LoadLibraryW(path);
            Windows.SetErrorMode(before);
            return Functions(library, Windows.GetProcAddress);
        }

        private static Func<string, IntPtr> OpenOnUnix(string path)
        {
            try
            {
                return Functions(Glibc.dlopen(path, BindNow), Glibc.dlsym);
            }
            catch (DllNotFoundException)
            {
                return Functions(OtherUnix.dlopen(path, BindNow), OtherUnix.dlsym);
            }
        }

        private static Func<string, IntPtr> Functions(IntPtr library, Func<IntPtr, string, IntPtr> find)
        {
            return library == IntPtr.Zero ? (Func<string, IntPtr>)null : name => find(library, name);
        }

        private static class Windows
        {
            [DllImport("kernel32", CharSet = CharSet.Unicode, ExactSpelling = true)]
            public static extern IntPtr LoadLibraryW(string path);

            [DllImport("kernel32", CharSet = CharSet.Ansi, ExactSpelling = true)]
            public static extern IntPtr GetProcAddress(IntPtr library, string name);

            [DllImport("kernel32")]
            public static extern uint SetErrorMode(uint mode);
        }

        private static class Glibc
        {
            [DllImport("libdl.so.2")]
            public static extern IntPtr dlopen(string path, int flags);

            [DllImport("libdl.so.2")]
            public static extern IntPtr dlsym(IntPtr library, string name);
        }

        private static class OtherUnix
        {
            [DllImport("libc")]
            public static extern IntPtr dlopen(string path, int flags);

            [DllImport("libc")]
            public static extern IntPtr dlsym(IntPtr library, string name);
        }
    }
}
