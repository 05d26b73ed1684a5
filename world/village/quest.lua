-- The quest's goods, and the `hint` that says what to do next. Each player's progress is in their zone_state().

---@param player Object
---@return string
local function next_step(player)
  local done = player:zone_state()
  local has_pin = done.pin or player:has "pin"
  if done.thanked then
    return 'You have finished. The hatch above the bell is worth a climb, and "help building" says what comes next.'
  elseif done.rung then
    return "Go and tell the sexton. She will have heard."
  elseif not done.hired then
    return 'Find the sexton, north of the green and then west, and "talk to sexton".'
  elseif not has_pin and not player:has "lantern" then
    if player:has "penny" and player:has("penny").quantity >= 3 then
      return 'The chandler is south of Market Street. There, "buy lantern".'
    elseif player:has "basket" then
      return 'The mill is west, west and north of the green. There, "give basket to miller".'
    elseif done.errand == "delivered" then
      return "Go back to the bakery for your wages."
    end
    return 'You will need a lantern, and so money. The bakery is east of the green, then north: "talk to baker".'
  elseif not has_pin and not player:has "stave" then
    return "Earn a stave in the sparring yard, at the east end of the village."
  elseif not has_pin and not player:has "tower_key" then
    return "You have lost the tower's key. The sexton has another, if you will hear her story again."
  elseif not has_pin then
    return 'Unlock the tower, "light lantern", and go down and east. "hit rat" until he gives up the pin, and take it.'
  elseif not (done.rope or player:has "rope") then
    return 'The rope is in the mill\'s loft. "push crate west" until it is by the rafter, then climb the sack, the '
      .. "crate and the rafter."
  elseif not done.muffled then
    return player:has "wool" and 'Take the wool to the garden east of the tower\'s porch, and "give wool to gnome".'
      or "The gnomes want wool. The pasture is west of the green, then south twice."
  elseif not (done.pin and done.rope) then
    return 'In the clock room, pull the moon, star and sun levers. Ride the hoist, then "fit pin" and "fit rope".'
  end
  return 'All is ready. Stand in the belfry and "ring bell".'
end

return {
  Def.Respawn { Every = "1m", Taken = true },
  Def.Verb {
    Name = "hint",
    Words = { "hint", "quest" },
    Personal = true,
    ToActor = next_step,
    Group = "Looking",
    Usage = "hint",
    Help = "See what you might do next.",
  },
  Def.Thing {
    Name = "penny",
    Template = true,
    Brief = "a penny",
    Aliases = { "coin", "coins", "money", "pence" },
    Description = "It has a bell on one side and, on the other, the same bell.",
    Quantity = 1,
    Bulk = 0.01,
  },
  Def.Thing {
    Name = "basket",
    Template = true,
    Brief = "a covered basket",
    Description = "The cloth is tied down with a knot that the baker would recognise. It is for the miller.",
  },
  Def.Thing {
    Name = "lantern",
    Template = true,
    Brief = "a tin lantern",
    Description = "Its panes are of scraped horn, and turn everything the colour of tea.",
    Lightable = true,
  },
  Def.Thing {
    Name = "whistle",
    Template = true,
    Brief = "a clay whistle",
    Description = "It is shaped like a wren, and you blow into the tail.",
    ["lua:react-post:blow"] = function(self)
      self:emit "It gives one pure note. A long way off, a dog considers it."
    end,
  },
  Def.Thing {
    Name = "stave",
    Template = true,
    Brief = "an ash stave",
    Aliases = { "staff", "stick" },
    Description = "It was cut as a stay for a bell, and has since gone into another line of work.",
    Wieldable = true,
    Props = { damage = 4 },
  },
  Def.Thing {
    Name = "tower_key",
    Template = true,
    Brief = "an iron key",
    Description = "It is as long as your hand, and its bow is shaped like a bell.",
  },
  Def.Thing {
    Name = "sash",
    Template = true,
    Brief = "a ringer's sash",
    Description = "It is striped red, white and blue, like the woollen grip of a bell rope.",
    Wearable = "chest",
  },
}
