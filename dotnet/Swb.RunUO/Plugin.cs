using System;
using System.Collections.Generic;
using System.IO;
using Server;

namespace SwbPlugin
{
    /// <summary>The plug-in's part in the server's boot. Nothing that goes wrong here reaches the server.</summary>
    public static class Plugin
    {
        private const StringComparison AnyCase = StringComparison.OrdinalIgnoreCase;

        /// <summary>The server calls this by its name.</summary>
        public static void Configure()
        {
            EventSink.ServerStarted += () => Service.Attempt(Start);
        }

        private static void Start()
        {
            var settings = new Settings(Entries());
            Service.Start(settings, Service.WantsRoutes(settings) ? OpenMaps : (Func<ServedMaps>)null);
        }

        private static LiveMaps OpenMaps()
        {
            LibraryFile.Load();
            return new LiveMaps();
        }

        /// <summary>
        /// The lines of the settings file, which has the form of ServUO's own: name=value, with # before a comment and
        /// @ before a setting that is left at its default. A name need not begin with "swb.".
        /// </summary>
        private static IEnumerable<KeyValuePair<string, string>> Entries()
        {
            var path = Core.BaseDirectory;
            foreach (var name in Host.SettingsFile.Split('/'))
            {
                var wanted = Path.Combine(path, name);
                var present = Directory.Exists(path) ? Directory.GetFileSystemEntries(path) : new string[0];
                path = Array.IndexOf(present, wanted) >= 0 ? wanted
                    : Array.Find(present, entry => entry.Equals(wanted, AnyCase)) ?? wanted;
            }

            foreach (var line in File.Exists(path) ? File.ReadAllLines(path) : new string[0])
            {
                var sides = line.Split("=".ToCharArray(), 2);
                var name = sides[0].Trim();
                if (line.Trim() != "" && !name.StartsWith("#", AnyCase) && !name.StartsWith("@", AnyCase))
                {
                    name = name.StartsWith("swb.", AnyCase) ? name : "swb." + name;
                    yield return new KeyValuePair<string, string>(name, sides.Length == 2 ? sides[1] : "");
                }
            }
        }
    }
}
