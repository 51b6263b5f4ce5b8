#!/bin/sh
# What a UserPromptSubmit hook prints goes to the model.
echo 'Before you end this turn, run the /wrap-up skill.'
