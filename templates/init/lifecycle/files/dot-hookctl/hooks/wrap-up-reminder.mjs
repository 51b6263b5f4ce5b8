// What a UserPromptSubmit hook prints goes to the model.
console.log('If you change the project in this turn, run the /wrap-up skill before you end it.');
