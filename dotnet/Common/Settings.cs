using System;
using System.Collections.Generic;
using System.Globalization;

namespace SwbPlugin
{
    /// <summary>Whose routes the creatures follow.</summary>
    internal enum Mode
    {
        /// <summary>The server's.</summary>
        Off,
        /// <summary>The server's, with ours worked out beside them and compared.</summary>
        Trial,
        /// <summary>Ours.</summary>
        On,
    }

    /// <summary>The plug-in's settings. They are only read, so the file stays as the owner left it.</summary>
    internal sealed class Settings
    {
        private readonly List<string> names = new List<string>();
        private readonly List<KeyValuePair<string, string>> unread;

        /// <summary>Takes names in any letter case, and warns of the entries that are not settings.</summary>
        public Settings(IEnumerable<KeyValuePair<string, string>> entries)
        {
            unread = new List<KeyValuePair<string, string>>(entries);
            Mode = Read("swb.mode", ParseMode, "on, trial or off", Mode.On, Mode.Off);
            Range = Number("swb.range", 38, 1, 65535);
            MaxDetour = Number("swb.maxDetour", 19, 0, 65535);
            MaxExpansions = Number("swb.maxExpansions", 20000, 1, 16000000);
            PartialRoutes = Switch("swb.partialRoutes", false);
            BakeAtBoot = Host.ReadsBakes && Switch("swb.bakeAtBoot", true);
            Snapshots = Switch("swb.snapshots", true);
            foreach (var entry in unread)
            {
                Log.Warning(
                    Host.SettingsFile + " has \"" + entry.Key + "\", which is not a setting and has no effect. " +
                    "The settings are " + string.Join(", ", names) + ".");
            }
        }

        public Mode Mode { get; set; }

        /// <summary>The farthest goal that is searched for. The default is the server's own.</summary>
        public int Range { get; private set; }

        /// <summary>
        /// How far a route may stray from the rectangle that has its start and its goal at the corners. The server's
        /// own search stays within 19 of their middle, so the default allows every route that it can find.
        /// </summary>
        public int MaxDetour { get; private set; }

        /// <summary>
        /// The most work for one search. The default is three floors of the largest area that the others allow.
        /// </summary>
        public int MaxExpansions { get; private set; }

        public bool PartialRoutes { get; private set; }

        public bool BakeAtBoot { get; private set; }

        public bool Snapshots { get; private set; }

        public static Mode? ParseMode(string text)
        {
            switch (text.ToLowerInvariant())
            {
                case "on":
                case "true":
                    return Mode.On;
                case "trial":
                    return Mode.Trial;
                case "off":
                case "false":
                    return Mode.Off;
                default:
                    return null;
            }
        }

        public override string ToString()
        {
            return "mode " + Mode.ToString().ToLowerInvariant() + ", range " + Range + ", detours up to " + MaxDetour +
                ", " + MaxExpansions + " expansions, " + (PartialRoutes ? "" : "no ") + "partial routes";
        }

        private int Number(string name, int usual, int least, int most)
        {
            Func<string, int?> parse = text =>
            {
                int number;
                var isNumber = int.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out number);
                return isNumber && least <= number && number <= most ? number : (int?)null;
            };
            return Read(name, parse, "a whole number from " + least + " to " + most, usual, usual);
        }

        private bool Switch(string name, bool usual)
        {
            Func<string, bool?> parse = text =>
            {
                bool value;
                return bool.TryParse(text, out value) ? value : (bool?)null;
            };
            return Read(name, parse, "true or false", usual, usual);
        }

        private T Read<T>(string name, Func<string, T?> parse, string expected, T usual, T ifWrong) where T : struct
        {
            Predicate<KeyValuePair<string, string>> isIt =
                entry => entry.Key.Trim().Equals(name, StringComparison.OrdinalIgnoreCase);
            var text = Host.Setting(name, unread.FindLast(isIt).Value);
            unread.RemoveAll(isIt);
            names.Add(name);
            var value = text == null ? usual : parse(text.Trim());
            if (value == null)
            {
                Log.Warning(
                    name + " in " + Host.SettingsFile + " is \"" + text + "\", which is not " + expected +
                    ". Using " + ifWrong.ToString().ToLowerInvariant() + ".");
            }

            return value ?? ifWrong;
        }
    }
}
