package bridge

// methods are all those of the Services. Finding them by reflection would make the
// linker keep every exported method of every library, which is a sixth of the program.
func methods() []any {
	return []any{
		(*Agent).Answer, (*Agent).Attach, (*Agent).Commands, (*Agent).Continue, (*Agent).Promote, (*Agent).ReadImage, (*Agent).Resend,
		(*Agent).Reword, (*Agent).SkillCommands, (*Agent).Stop, (*Agent).Submit, (*Agent).Unqueue,
		(*Artifacts).List, (*Artifacts).Picture,
		(*Automations).Build, (*Automations).Ideas, (*Automations).List, (*Automations).Preview, (*Automations).Read,
		(*Automations).Remove, (*Automations).Run, (*Automations).Runs, (*Automations).Save, (*Automations).Settle,
		(*Automations).Unread,
		(*Board).Accept, (*Board).AddBoard, (*Board).Attach, (*Board).Attachment, (*Board).Comment, (*Board).Create, (*Board).Detach,
		(*Board).Detail, (*Board).Edit, (*Board).Import, (*Board).Link, (*Board).Move, (*Board).RequestChanges, (*Board).Unblock,
		(*Board).Unlink, (*Board).View,
		(*Files).Locate, (*Files).Read, (*Files).Roots, (*Files).Save,
		(*MCP).Add, (*MCP).AwaitSignIn, (*MCP).BeginSignIn, (*MCP).CancelSignIn, (*MCP).PasteSignIn, (*MCP).Remove, (*MCP).Servers,
		(*MCP).SignOut, (*MCP).Switch, (*MCP).Test,
		(*Memory).Edit, (*Memory).Learnt, (*Memory).Settle,
		(*Messaging).Allow, (*Messaging).Overview, (*Messaging).Revoke, (*Messaging).RunHere, (*Messaging).SetUp, (*Messaging).Settle,
		(*Messaging).Switch,
		(*Preview).Answer, (*Preview).Close, (*Preview).Console, (*Preview).DiscardDownload, (*Preview).Document, (*Preview).HandBack,
		(*Preview).NewTab, (*Preview).Open, (*Preview).Reload, (*Preview).SaveDownload, (*Preview).Select, (*Preview).Show,
		(*Preview).Step, (*Preview).StopLoading, (*Preview).TakeOver,
		(*Projects).Delete, (*Projects).List, (*Projects).Move, (*Projects).NewChat, (*Projects).Save,
		(*Review).Branch, (*Review).Changes, (*Review).Patches, (*Review).Plan, (*Review).Preview, (*Review).Revert, (*Review).Rewind,
		(*Review).Stage, (*Review).StageAll, (*Review).Status, (*Review).Subject, (*Review).Undo, (*Review).Unstage,
		(*Review).UnstageAll,
		(*Sessions).Delete, (*Sessions).Demo, (*Sessions).Earlier, (*Sessions).Export, (*Sessions).History, (*Sessions).Import,
		(*Sessions).Importable, (*Sessions).Insights, (*Sessions).List, (*Sessions).New, (*Sessions).Pin, (*Sessions).Rename,
		(*Sessions).Search,
		(*Settings).Change, (*Settings).Connect, (*Settings).Info, (*Settings).Models, (*Settings).ModelsAt, (*Settings).Offers,
		(*Settings).Page, (*Settings).RemoveKey, (*Settings).ReplaceKey, (*Settings).Schema, (*Settings).SwitchToolset,
		(*Skills).Create, (*Skills).Enable, (*Skills).Files, (*Skills).Install, (*Skills).List, (*Skills).Pin, (*Skills).Preview,
		(*Skills).Read, (*Skills).Remove, (*Skills).Restore, (*Skills).Save, (*Skills).Trust,
		(*Terminal).Close, (*Terminal).Open,
		(*Tours).InPage,
		(*Voice).Devices, (*Voice).Forget, (*Voice).SetWake, (*Voice).Status,
		(*Window).Prefer, (*Window).Preferences,
	}
}
