local PRICES = { lantern = 3, whistle = 2 }

return Def.Being {
  Name = "chandler",
  Brief = "the chandler",
  Def.Verb {
    Name = "buy",
    Roles = { { Name = "wanted", Kind = "text" } },
    Effect = function(actor, args)
      local ware = mentions(args.wanted, "lantern", "whistle")
      if not ware then
        return false, 'The chandler points to his slate. "What is on there is what there is."'
      elseif not actor:spend("penny", PRICES[ware]) then
        return false, ('"That is %d pennies," says the chandler. "The baker has work, I hear."'):format(PRICES[ware])
      end
      local bought = spawn(ware, actor)
      actor.room:emit(
        markup "{actor} {~count} out some pennies, and the chandler hands over {what:a}.",
        { actor = actor, what = bought }
      )
    end,
    Usage = "buy THING",
    Help = "Buy something that is on the chandler's slate.",
  },
}
