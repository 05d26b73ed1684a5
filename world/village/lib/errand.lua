local baker = {
  ["lua:react-post:say"] = function(self, actor)
    if actor:has "basket" then
      self:say("The mill is west of the green, then north. It won't stay warm.", actor)
    else
      local progress = actor:zone_state()
      if progress.basket then
        progress.basket:destroy()
      end
      progress.errand, progress.basket = "carrying", spawn("basket", actor)
      self:say("Give this basket to the miller, and there's fivepence in it for you.", actor)
      self:emit(markup "{self} {~hand} {what:a} to {actor}.", { actor = actor, what = progress.basket })
    end
  end,
  ["lua:witness-post:enter-from"] = function(self, actor)
    if actor.is_player and actor:zone_state().errand == "delivered" then
      actor:zone_state().errand = "paid"
      self:say("He got them? Then here's your fivepence.", actor)
      spawn("penny", actor, 5)
    end
  end,
}

local miller = {
  ["lua:react-post:offer-to"] = function(self, actor, args)
    if args.what:isa "basket" and actor:spend(args.what) then
      actor:zone_state().errand = "delivered"
      self:say("Breakfast! Or supper. Go and tell her that it came.", actor)
    end
  end,
}

return { baker = baker, miller = miller }
