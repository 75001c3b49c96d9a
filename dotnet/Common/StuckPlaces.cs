using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;
using Server;

namespace SwbPlugin
{
    /// <summary>A few cells in which creatures, or players, were stuck, with the details of the last time.</summary>
    internal sealed class StuckPlace
    {
        private const double HalfLifeDays = 7;
        private const int Reach = 3;

        public Map Map { get; set; }

        public Point3D At { get; set; }

        public DateTime Last { get; set; }

        /// <summary>The count as it was at the last time.</summary>
        public double Times { get; set; }

        /// <summary>Null for players, as is the mover.</summary>
        public string Class { get; set; }

        public string Mover { get; set; }

        public Point3D Goal { get; set; }

        public bool IsPlayer
        {
            get { return Class == null; }
        }

        public double FadedTimes(DateTime now)
        {
            return Times * Math.Pow(0.5, Math.Max((now - Last).TotalDays, 0) / HalfLifeDays);
        }

        public int WholeTimes(DateTime now)
        {
            return (int)Math.Max(1, Math.Round(FadedTimes(now)));
        }

        public SnapshotLine ToLine(DateTime now)
        {
            return SnapshotLine.Of("stuck", Map).Add("at", At).Add("who", IsPlayer ? "player" : "creature")
                .Add("times", WholeTimes(now)).Add("last", Last)
                .Add("class", Class).Add("mover", Mover).Add("goal", IsPlayer ? null : (object)Goal);
        }

        public bool IsNear(StuckPlace other)
        {
            return Map == other.Map && Math.Abs(At.Z - other.At.Z) < Movers.BodyHeight
                && Math.Abs(At.X - other.At.X) <= Reach && Math.Abs(At.Y - other.At.Y) <= Reach;
        }
    }

    /// <summary>
    /// The counts. A place is never changed, only replaced, so that a list of them can be handed to another thread.
    /// </summary>
    internal sealed class StuckPlaces
    {
        private const string FileName = "stuck.txt";

        /// <summary>Of each sort, so that creatures do not crowd out players.</summary>
        private const int MostPlaces = 1000;

        private const int LongestFile = 1 << 20, MostTimes = 1000000;

        /// <summary>A single time fades to this in three weeks.</summary>
        private const double Forgotten = 0.125;

        private static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        private readonly List<StuckPlace> places = new List<StuckPlace>();

        /// <summary>Whether something has been counted since this was last cleared.</summary>
        public bool HasNews { get; set; }

        /// <summary>Not for the game thread.</summary>
        public static void Store(List<StuckPlace> places)
        {
            var text = new StringBuilder();
            foreach (var it in places)
            {
                text.AppendFormat(Plain, "{0} {1} {2} {3} ", it.Map.MapIndex, it.At.X, it.At.Y, it.At.Z);
                text.AppendFormat(Plain, "{0:s} {1:F4}", it.Last, it.Times);
                if (!it.IsPlayer)
                {
                    text.AppendFormat(Plain, " {0} {1} {2} ", it.Goal.X, it.Goal.Y, it.Goal.Z);
                    text.Append(it.Class + " " + it.Mover);
                }

                text.Append('\n');
            }

            var bytes = Encoding.UTF8.GetBytes(text.ToString());
            SnapshotFolder.Replace(FileName, file => file.Write(bytes, 0, bytes.Length));
        }

        /// <summary>Takes the counts of earlier runs, as far as they can be read.</summary>
        public void Load()
        {
            var path = SnapshotFolder.PathOf(FileName);
            if (!File.Exists(path))
            {
                return;
            }

            var text = new char[LongestFile];
            int length, damaged = 0;
            using (var reader = new StreamReader(SnapshotFolder.OpenToRead(path)))
            {
                length = reader.ReadBlock(text, 0, text.Length);
            }

            foreach (var line in new string(text, 0, length).Split('\n'))
            {
                var words = line.Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
                var place = Parse(words);
                damaged += place == null && words.Length > 0 ? 1 : 0;
                if (place != null)
                {
                    Add(place);
                }
            }

            if (damaged > 0)
            {
                Log.Warning(path + ": passed over " + damaged + " lines that are damaged, or of maps that are gone.");
            }
        }

        public void Add(StuckPlace place)
        {
            StuckPlace nearby = null, weakest = null;
            var count = 0;
            var least = double.MaxValue;
            foreach (var other in places)
            {
                if (other.IsPlayer == place.IsPlayer)
                {
                    var times = other.FadedTimes(place.Last);
                    count++;
                    nearby = nearby ?? (other.IsNear(place) ? other : null);
                    weakest = times < least ? other : weakest;
                    least = Math.Min(least, times);
                }
            }

            place.Times = Math.Min(place.Times + (nearby == null ? 0 : nearby.FadedTimes(place.Last)), MostTimes);
            places.Remove(nearby ?? (count >= MostPlaces ? weakest : null));
            places.Add(place);
            HasNews = true;
        }

        /// <summary>Those that have not faded away, as a list of the caller's own.</summary>
        public List<StuckPlace> Current(DateTime now)
        {
            places.RemoveAll(place => place.FadedTimes(now) < Forgotten);
            return new List<StuckPlace>(places);
        }

        /// <summary>Null for a line that is not as Store writes it.</summary>
        private static StuckPlace Parse(string[] words)
        {
            var isPlayer = words.Length == 6;
            byte map;
            DateTime last;
            double times;
            Point3D at, goal = Point3D.Zero;
            var isSound = isPlayer || (words.Length == 11 && TryParse(words, 6, out goal) && IsMover(words[10]));
            if (!isSound || !byte.TryParse(words[0], out map) || Map.Maps[map] == null || !TryParse(words, 1, out at)
                || !DateTime.TryParseExact(words[4], "s", Plain, DateTimeStyles.None, out last)
                || !double.TryParse(words[5], NumberStyles.AllowDecimalPoint, Plain, out times) || !(times > 0))
            {
                return null;
            }

            return new StuckPlace
            {
                Map = Map.Maps[map],
                At = at,
                Last = last > DateTime.UtcNow ? DateTime.UtcNow : last,
                Times = times,
                Goal = goal,
                Class = isPlayer ? null : SnapshotLine.Shorten(words[9]),
                Mover = isPlayer ? null : words[10],
            };
        }

        /// <summary>A damaged mover would spoil every snapshot.</summary>
        private static bool IsMover(string text)
        {
            const string Form = "^(creature|pet)(,swim)?(,no-walk)?(,flying)?(,doors)?(,obstacles)?(,dead)?$";
            return System.Text.RegularExpressions.Regex.IsMatch(text, Form);
        }

        private static bool TryParse(string[] words, int first, out Point3D point)
        {
            short x, y, z;
            var isSound = short.TryParse(words[first], NumberStyles.Integer, Plain, out x)
                & short.TryParse(words[first + 1], NumberStyles.Integer, Plain, out y)
                & short.TryParse(words[first + 2], NumberStyles.Integer, Plain, out z);
            point = new Point3D(x, y, z);
            return isSound;
        }
    }
}
