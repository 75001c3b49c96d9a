using System;
using System.IO;
using System.Threading;
using Server;

namespace SwbPlugin
{
    /// <summary>The folder for what the plug-in writes. It lies outside the saves, and has git pass it over.</summary>
    internal static class SnapshotFolder
    {
        public const string Name = "swb-live";

        private const int Tries = 20, PauseMilliseconds = 100;

        public static string PathOf(string file)
        {
            return Path.Combine(Path.Combine(Core.BaseDirectory, Name), file);
        }

        /// <summary>Opens a file without getting in the way of any program that has it open, or wants to.</summary>
        public static FileStream OpenToRead(string path)
        {
            return new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
        }

        /// <summary>Replaces a file whole or not at all. It is too slow for the game thread.</summary>
        public static void Replace(string file, Action<Stream> write)
        {
            string path = PathOf(file), draft = path + ".new", ignore = PathOf(".gitignore");
            Directory.CreateDirectory(PathOf(""));
            if (!File.Exists(ignore) || new FileInfo(ignore).Length == 0)
            {
                File.WriteAllText(ignore, "*\n");
            }

            try
            {
                using (var stream = new FileStream(draft, FileMode.Create, FileAccess.Write, FileShare.None))
                {
                    write(stream);
                    stream.Flush(true);
                }

                Commit(draft, path);
            }
            finally
            {
                if (File.Exists(draft))
                {
                    File.Delete(draft);
                }
            }
        }

        /// <summary>On Windows a reader or a virus scanner can hold either file for a moment.</summary>
        private static void Commit(string draft, string path)
        {
            for (var tries = 1; ; tries++)
            {
                try
                {
                    if (File.Exists(path))
                    {
                        File.Replace(draft, path, null);
                    }
                    else
                    {
                        File.Move(draft, path);
                    }

                    return;
                }
                catch (Exception error)
                {
                    if (tries == Tries || !(error is IOException || error is UnauthorizedAccessException))
                    {
                        throw;
                    }

                    Thread.Sleep(PauseMilliseconds);
                }
            }
        }
    }
}
