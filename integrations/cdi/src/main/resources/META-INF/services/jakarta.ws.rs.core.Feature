dev.baton.cdi.BatonFeature
