-- The world's calendar. It is computed from the real clock, so it advances while the server is stopped.
-- Scripts read world.calendar, and can subscribe to the messages Hour, Dawn and Dusk.

-- The Unix time that corresponds to noon on the first day of year 1.
local EPOCH_SECONDS = 946728000

-- Returns the [Calendar] metric `key`, rounded down to an integer of at least 1.
---@param key string
---@return integer
local function get_positive_metric(key)
  return math.max(math.floor(metric("Calendar", key)), 1)
end

-- Returns the number of game minutes since the midnight before EPOCH_SECONDS.
---@return integer
local function get_game_minutes()
  return math.floor((now() - EPOCH_SECONDS) * 60 / get_positive_metric "SecondsPerHour" + 1e-6) + 12 * 60
end

---@return { hour: integer, night: boolean, day: integer, month: string, year: integer }
local function compute_date()
  local hours = math.floor(get_game_minutes() / 60)
  local days, hour = math.floor(hours / 24), hours % 24
  local days_per_month, months = get_positive_metric "DaysPerMonth", {}
  for name in (metric("Calendar", "Months") .. ","):gmatch "%s*(.-)%s*," do
    months[#months + 1] = name
  end
  return {
    hour = hour,
    night = hour < metric("Calendar", "Dawn") or hour >= metric("Calendar", "Dusk"),
    day = days % days_per_month + 1,
    month = months[math.floor(days / days_per_month) % #months + 1],
    year = math.floor(days / (days_per_month * #months)) + 1,
  }
end

---@param text string
local function tell_outdoor_players(text)
  for _, player in ipairs(players()) do
    if player.room and player.room.outdoors then
      player:tell(text)
    end
  end
end

-- Stores the current date in world.calendar, and schedules "strike" for the start of the next game hour.
---@param self Object
local function update_calendar(self)
  world.calendar = compute_date()
  local seconds_per_hour = get_positive_metric "SecondsPerHour"
  self:every(seconds_per_hour - (now() - EPOCH_SECONDS) % seconds_per_hour, "strike")
end

return {
  Unrestricted = true,
  Def.Kind { Name = "Clock" },
  Def.Clock {
    Name = "calendar",
    InitCommand = update_calendar,
    ---@type CommandScript
    StrikeCommand = function(self)
      local was_night = world.calendar.night
      update_calendar(self)
      broadcast("Hour", world.calendar)
      if world.calendar.night ~= was_night then
        broadcast(was_night and "Dawn" or "Dusk", world.calendar)
        tell_outdoor_players(metric("Calendar", was_night and "Sunrise" or "Sunset"))
      end
    end,
  },
  Def.Verb {
    Name = "time",
    Words = { "time", "date" },
    Personal = true,
    ToActor = function()
      local date = compute_date()
      return ("It is %d:%02d, %s, on day %d of %s, in the year %d."):format(
        date.hour,
        get_game_minutes() % 60,
        date.night and "at night" or "in daylight",
        date.day,
        date.month,
        date.year
      )
    end,
    Group = "Looking",
    Usage = "time",
    Help = "See the time and date in the world.",
  },
}
